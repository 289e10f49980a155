
#include <format>
#include <random>

#include "conformance/conformance.hpp"

namespace footpoint::test {
namespace {

const std::string swirl = R"deck(
grid = { cells = [47, 41], lower = [0, 0], upper = [1, 1], boundary = "wall" }
time = { end = 1, cfl = 4 }
velocity = { u = "sin(pi*x) * cos(pi*y)", v = "-cos(pi*x) * sin(pi*y)" }
tracers.q.initial = "(abs(x - 0.3) < 0.1) * (abs(y - 0.5) < 0.15)"
)deck";

/// Flow from one wall to the other, along which tan(πx/2) grows as exp(πt).
const std::string squeeze = R"deck(
grid = { cells = [100, 3], lower = [0, 0], upper = [1, 1], boundary = "wall" }
time = { end = 0.4, cfl = 2 }
velocity.u = "sin(pi*x)"
[tracers.q]
initial = "1"
exact = "1 / (cosh(pi*t) + cos(pi*x) * sinh(pi*t))"
density = true
)deck";

TEST_P(Conformance, ConservesMassWithinBoundsInAnyClosedSolenoidalFlow) {
  std::mt19937 random(7);  // NOLINT: seeded, so that a failure repeats
  std::uniform_real_distribution<double> share(0.2, 0.8);
  for (int round = 0; round < 12; ++round) {
    const std::vector<std::string> overrides{
        std::format("scheme.interpolation={}", std::array{"linear", "cubic", "quintic"}[round % 3]),
        std::format("time.cfl={}", std::pow(30, share(random)) - 1.5),
        std::format("velocity.u=sin(pi*x) * cos({0}*pi*y) * {0} * cos(3*t)", 1 + round % 2),
        std::format("velocity.v=-cos(pi*x) * sin({}*pi*y) * cos(3*t)", 1 + round % 2),
        std::format("tracers.q.initial={} * (x < {}) * (y > {})", std::pow(1e3, round - 6),
                    share(random), share(random))};
    SCOPED_TRACE(testing::PrintToString(overrides));
    const Trial trial = run(swirl, overrides);
    EXPECT_NEAR(trial.mass_ratio(), 1, mass_rounding());
    EXPECT_GE(trial.summary().minimum, 0);
    EXPECT_LE(trial.summary().maximum, trial.initial_summary().maximum);
  }
}

TEST_P(Conformance, CorrectsMassOnlyWhereThereIsError) {
  // Two gyres. The right one is empty or level, and gets nothing of the left one's correction.
  const std::string left = "(abs(x - 0.3) < 0.1) * (abs(y - 0.5) < 0.15)";
  const std::vector<std::string> gyres{"grid.upper=[2, 1]", "grid.cells=[96, 48]", "time.end=0.5"};
  for (const double level : {0.0, 0.5}) {
    auto overrides = gyres;
    overrides.push_back(std::format("tracers.q.initial=max({}, {} * (x > 0.8))", left, level));
    const Trial trial = run(swirl, overrides);
    EXPECT_GT(std::fabs(trial.ledger().correction), 1e-5);
    EXPECT_EQ(trial.largest(std::format("abs(q - {}) * (x > 1.5)", level)), 0);
  }
}

TEST_P(Conformance, LetsAMixingRatioChangeItsMassInADivergentFlow) {
  const std::vector<std::string> ratio{"tracers.q={ initial = 'x < 0.5' }"};
  // The edge moves to where tan(πx/2) = exp(0.4π).
  EXPECT_NEAR(run(squeeze, ratio).summary().mass, std::atan(std::exp(0.4 * M_PI)) * 2 / M_PI, 2e-3);
  EXPECT_NEAR(run(squeeze, {"tracers.q={ initial = '1 - x', conserve = true }"}).mass_ratio(), 1,
              mass_rounding());
}

TEST_P(Conformance, DecidesAgainWhenTheFlowChanges) {
  const Trial trial = run(squeeze, {"tracers.q={ initial = 'x < 0.5' }", "time.end=1.4",
                                    "output.every=1", "velocity.u=sin(pi*x) * (t > 1)"});
  EXPECT_FALSE(trial.simulation().character().solenoidal());
  EXPECT_NEAR(trial.summary().mass, std::atan(std::exp(0.4 * M_PI)) * 2 / M_PI, 2e-3);
}

TEST_P(Conformance, TheLimiterMakesNoMassInADivergentFlow) {
  const auto mass = [&](const std::string& more) {
    return run(swirl, {"velocity.v=0.3 * sin(pi*y)", "time={ end = 0.02, dt = 0.02 }", more})
        .summary()
        .mass;
  };
  const double unlimited = mass("scheme.limiter=false");
  EXPECT_LT(std::fabs(mass("scheme.limiter=true") - unlimited),
            0.01 * std::fabs(mass("tracers.q.conserve=false") - unlimited));
}

TEST_P(Conformance, ADensityObeysContinuityAtSecondOrder) {
  const Trial coarse = run(squeeze);
  const Trial fine = run(squeeze, {"grid.cells=[200, 3]"});
  EXPECT_NEAR(coarse.mass_ratio(), 1, mass_rounding());
  EXPECT_LT(fine.error().l1, 3e-4);
  EXPECT_GT(order(coarse.error().l1, fine.error().l1), 1.7);
}

TEST_P(Conformance, AConstantStaysExactlyConstant) {
  for (const char* scheme : {"linear", "cubic", "quintic"}) {
    const Trial trial = run(swirl, {"tracers.q={ initial = 0.3, inflow = 0.3, diffusivity = 0.01 }",
                                    "grid.boundary=open", "velocity.u=sin(5*x + t) + y",
                                    "grid.solid=abs(x + y - 1) < 0.05",
                                    std::format("scheme.interpolation={}", scheme)});
    EXPECT_EQ(trial.summary().minimum, trial.initial_summary().minimum) << scheme;
    EXPECT_EQ(trial.summary().maximum, trial.initial_summary().maximum) << scheme;
  }
}

TEST_P(Conformance, TheBudgetFollowsSourceDecayAndOutflow) {
  const Trial closed =
      run(swirl, {"tracers.q={ source = '3 * (abs(x-0.3) < 0.1) * y', decay = 0.7 }"});
  const double rate = closed.ledger().source;
  const double mass = rate * -std::expm1(-0.7) / 0.7;
  EXPECT_NEAR(rate, 3 * 10.0 / 47 * 0.5, 1e-6);
  EXPECT_NEAR(closed.summary().mass / mass, 1, mass_rounding());
  EXPECT_NEAR(closed.ledger().decay, mass - rate, 1e-12);

  // A block of 0.2 by 0.3 leaves, while inflow at 2 covers half of the box.
  const Trial open = run(swirl, {"grid.boundary=open", "grid.cells=[40, 40]", "velocity={ u = -1 }",
                                 "time={ end = 0.5, cfl = 3.3 }", "tracers.q.inflow=2"});
  EXPECT_NEAR(open.ledger().open, 1 - 0.06, 2e-3);
  EXPECT_NEAR(open.ledger().advection(open.summary().mass) + open.ledger().correction, 0, 1e-6);
}

}  // namespace
}  // namespace footpoint::test
