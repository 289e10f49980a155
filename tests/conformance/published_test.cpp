#include "conformance/conformance.hpp"

namespace footpoint::test {
namespace {

const std::string quintic = "scheme.interpolation=quintic";

TEST_P(Conformance, HalvesBasilisksErrorInTheReversingVortex) {
  const std::string returned = "tracers.dye.exact=exp(-100 * ((x+0.2)^2 + (y+0.236338)^2))";
  const Trial cubic = run(example("vortex"), {returned});
  EXPECT_LE(cubic.error().l1, 2.6e-4);
  EXPECT_LE(cubic.error().max, 7.5e-3);
  EXPECT_GE(cubic.summary().minimum, 0);
  EXPECT_NEAR(cubic.mass_ratio(), 1, mass_rounding());
  EXPECT_LE(run(example("vortex"), {returned, quintic}).error().l1, 5.2e-5);
}

TEST_P(Conformance, KeepsThePeakOfTheCone) {
  EXPECT_GE(run(example("cone")).summary().maximum, 4.45);
  EXPECT_GE(run(example("cone"), {quintic}).summary().maximum, 4.63);
}

TEST_P(Conformance, KeepsTheSphereSharpBoundedAndWhole) {
  for (const auto& [scheme, rms] : {std::pair("cubic", 0.15), {"quintic", 0.135}}) {
    const Trial trial = run(example("sphere"), {std::string("scheme.interpolation=") + scheme});
    EXPECT_LE(trial.error().l2, rms);
    EXPECT_GE(trial.summary().minimum, 0);
    EXPECT_LE(trial.summary().maximum, 4);
    EXPECT_NEAR(trial.mass_ratio(), 1, 1e-3);
  }
}

TEST_P(Conformance, ConvergesOnDoswellsFront) {
  const auto error = [&](const std::string& cells) {
    return run(example("doswell"), {"grid.cells=" + cells}).error().l1;
  };
  EXPECT_GT(order(error("[96, 96]"), error("[192, 192]")), 1.9);
}

TEST_P(Conformance, LeavesNoRipplesAtAnEdgeInsideTheRange) {
  // A plateau at 0.5 on a floor at 0.25, with 0 and 1 far from its path: no global clip can help.
  const std::string field =
      "tracers.disc.initial=if((x-0.5)^2 + (y-0.5)^2 < 0.001, x > 0.5,"
      " 0.25 + 0.25 * ((x-0.5)^2 + (y-0.78)^2 < 0.12^2))";
  const std::string outer = " * ((x-0.5)^2 + (y-0.5)^2 > 0.12^2)";
  for (const std::string scheme : {"scheme.interpolation=cubic", "scheme.interpolation=quintic"}) {
    const auto ripple = [&](const std::string& limiter) {
      return run(example("zalesak"),
                 {field, scheme, limiter, "tracers.disc.inflow=0.25", "grid.cells=[100, 100]"})
          .largest("max(0, abs(q - 0.375) - 0.125)" + outer);
    };
    EXPECT_GT(ripple("scheme.limiter=false"), 0.01);
    EXPECT_LT(ripple("scheme.limiter=true"), 0.01 * 0.25);
  }
}

}  // namespace
}  // namespace footpoint::test
