
#include <format>

#include "conformance/conformance.hpp"

namespace footpoint::test {
namespace {

const std::string gaussian = R"deck(
constants = { kappa = 0.002, k = 0.5, s0 = 0.004 }
grid = { cells = [81, 63, 55], lower = [0, 0, 0], upper = [1.2, 1, 1], boundary = "open" }
time = { end = 0.5, cfl = 4 }
velocity = { u = "1.6 * t", v = 0.1 }
[tracers.q]
initial = "exp(-((x-0.5)^2 + (y-0.45)^2 + (z-0.55)^2) / (2*s0))"
exact = """exp(-k*t - ((x-0.5-0.8*t^2)^2 + (y-0.45-0.1*t)^2 + (z-0.55+0.2*t)^2) / (2*s0 + 4*kappa*t))
           * (s0 / (s0 + 2*kappa*t))^1.5"""
diffusivity = "kappa"
decay = "k"
settling = 0.2
)deck";

const std::string channel = R"deck(
grid = { cells = [100, 20], lower = [0, 0], upper = [100, 20], boundary = "open" }
time = { end = 64, cfl = 8 }
velocity.u = 1
tracers.q = {}
)deck";

TEST_P(Conformance, MatchesAnAdvectedDiffusingDecayingSinkingGaussian) {
  const Trial trial = run(gaussian);
  EXPECT_LT(trial.error().max, 0.01 * trial.summary().maximum);
  EXPECT_NEAR(trial.mass_ratio(), std::exp(-0.25), 1e-6);
}

TEST_P(Conformance, IsSecondOrderInTimeWithEveryTerm) {
  // q = sin(x) cos(t) + 2 is made the solution by its source. Space is far better resolved than
  // time.
  const std::string deck = R"deck(
grid = { cells = [400, 1], lower = [0, 0], upper = ["2*pi", 1], boundary = "periodic" }
time = { end = 2, dt = 0.1 }
velocity.u = "1 + 0.5 * sin(x) * cos(t)"
[tracers.q]
initial = "sin(x) + 2"
exact = "sin(x) * cos(t) + 2"
source = """-sin(x)*sin(t) + (1 + 0.5*sin(x)*cos(t)) * cos(x)*cos(t) + 0.3*sin(x)*cos(t)
            + (0.4 + density * 0.5*cos(x)*cos(t)) * (sin(x)*cos(t) + 2)"""
diffusivity = 0.3
decay = 0.4
)deck";
  for (const bool density : {false, true}) {
    const auto error = [&](double dt) {
      return run(deck,
                 {std::format("time.dt={}", dt), std::format("constants.density={:d}", density),
                  std::format("tracers.q.density={}", density)})
          .error()
          .l2;
    };
    EXPECT_NEAR(order(error(0.15), error(0.075)), 2, 0.25) << density;
  }
}

TEST_P(Conformance, InflowDecaysAndThinsOnlyOnceItIsInside) {
  const Trial decaying = run(
      channel, {"tracers.q={ initial = 'exp(-x/20)', inflow = 1, decay = 0.05 }", "time.cfl=7.3"});
  EXPECT_LT(decaying.largest("abs(q - exp(-x/20)) * (x < 95)"), 1e-4);
  const Trial thinning =
      run(channel, {"velocity.u=1 + x/50",
                    "tracers.q={ initial = '1 / (1 + x/50)', inflow = 1, density = true }"});
  EXPECT_LT(thinning.largest("abs(q * (1 + x/50) - 1) * (x < 95)"), 2e-3);
}

TEST_P(Conformance, DiffusesExactlyAndWithinBoundsAtAnyStep) {
  for (const double spread : {1e-3, 1.0, 300.0, 1e5}) {
    // A mode of the discrete Laplacian decays at the rate 4 sin²(k h / 2) / h².
    const Trial trial =
        run(channel,
            {"velocity.u=0", std::format("time={{ end = {0}, dt = {0} }}", spread),
             "tracers.q={ initial = 'cos(pi*x/100)', diffusivity = 1,"
             " exact = 'cos(pi*x/100) * exp(-4 * sin(pi/200)^2 * t)' }",
             "tracers.spike={ initial = '(floor(x) == 7) * (floor(y) == 3)', diffusivity = 1 }"});
    EXPECT_LT(trial.error().max, 20 * rounding() * (1 + spread / 10)) << spread;
    EXPECT_GE(trial.summary(1).minimum, 0);
    EXPECT_NEAR(trial.summary(1).mass, 1, 10 * mass_rounding()) << spread;
  }
}

TEST_P(Conformance, ANarrowSourceLeavesAnEvenPlumeAtLargeCfl) {
  const Trial trial = run(channel, {"tracers.q.source=floor(x) == 10"});
  EXPECT_LT(trial.largest("abs(q - 1) * (abs(x - 40) < 25)"), 0.03);
}

TEST_P(Conformance, StepsFollowASourceWhereNothingFlows) {
  const auto total = [&](const std::string& source) {
    return run(channel, {"velocity.u=0", "tracers.q.source=" + source}).summary().maximum;
  };
  EXPECT_NEAR(total("sin(pi*t/8)^2"), 32, 0.03);
  EXPECT_NEAR(total("abs(t - 17.3) < 0.25"), 0.5, 0.005);
}

TEST_P(Conformance, SettlesOutThroughTheFloorAndNotInThroughTheLid) {
  const Trial trial =
      run(channel, {"grid.boundary=wall", "velocity.u=0", "time={ end = 10, cfl = 1.5 }",
                    "tracers.q={ initial = 1, settling = 1 }", "tracers.unmoved.initial=y"});
  EXPECT_NEAR(trial.mass_ratio(), 0.5, 2e-3);
  EXPECT_NEAR(trial.ledger().open, -1000, 4);
  EXPECT_LT(trial.largest("q * (y > 15)"), 1e-3);
  EXPECT_EQ(trial.largest("abs(q - y)", 1), 0);
}

TEST_P(Conformance, NothingPassesAWallOneCellThick) {
  // Each wall, and the side of it that starts empty. The diagonal's cells touch only at corners.
  const std::pair<const char*, const char*> walls[] = {
      {"floor(x) == 50", "x > 51"}, {"floor(x) + floor(y) == 60", "x + y > 61.5"}};
  for (const auto& [wall, beyond] : walls) {
    for (const char* scheme : {"linear", "cubic", "quintic"}) {
      const Trial trial = run(
          channel,
          {std::format("grid.solid={}", wall), std::format("scheme.interpolation={}", scheme),
           "grid.boundary={ x = 'open', y = 'wall' }", "velocity.v=0.6 * sin(x / 7 + t / 5)",
           std::format("tracers.q={{ initial = '1 - ({0})', source = '1 - ({0})', inflow = 'x < 1',"
                       " diffusivity = 2, conserve = true }}",
                       beyond)});
      EXPECT_GT(trial.summary().maximum, 10);
      EXPECT_EQ(trial.largest(std::format("abs(q) * ({})", beyond)), 0) << wall << ", " << scheme;
    }
  }
}

TEST_P(Conformance, ConservesMassInAFlowRoundAnObstacle) {
  // Rotation about a disc, with a velocity that is singular inside it.
  const Trial trial = run(R"deck(
grid = { cells = [91, 91], lower = [-2, -2], upper = [2, 2], boundary = "wall", solid = "x^2 + y^2 < 0.25" }
time = { end = 1, cfl = 4 }
velocity = { u = "-y * exp(-(x^2+y^2)^2) / (x^2+y^2)", v = "x * exp(-(x^2+y^2)^2) / (x^2+y^2)" }
[tracers.q]
initial = "2 + x"
exact = """2 + x * cos(t * exp(-(x^2+y^2)^2) / (x^2+y^2)) + y * sin(t * exp(-(x^2+y^2)^2) / (x^2+y^2))"""
)deck");
  EXPECT_TRUE(trial.simulation().character().solenoidal());
  EXPECT_NEAR(trial.mass_ratio(), 1, mass_rounding());
  EXPECT_LT(trial.error().l1, 0.01);
}

TEST_P(Conformance, TracesBackwardsInTime) {
  const Trial trial = run(R"deck(
grid = { cells = [64, 48], lower = [0, 0], upper = ["2*pi", "2*pi"], boundary = "periodic" }
time = { start = 3, end = 1, cfl = 2 }
velocity.u = "t"
tracers.q = { initial = "sin(x - t^2/2) * cos(y + t/2)", exact = "sin(x - t^2/2) * cos(y + t/2)", settling = 0.5 }
)deck");
  EXPECT_LT(trial.error().max, 1e-3);
}

TEST_P(Conformance, FindsTheLyapunovExponentOfAPureStrain) {
  // The strain rate is 1 + t, so x stretches by exp(1.5) over [0, 1], and y by exp(0.5) back to -1.
  const Trial trial = run(R"deck(
grid = { cells = [81, 101], lower = [-1, -2], upper = [1, 2], boundary = "open" }
time = { end = 1e-9, cfl = 1 }
velocity = { u = "x * (1 + t)", v = "-y * (1 + t)" }
tracers.q = {}
)deck");
  for (const auto& [horizon, exact] : {std::pair(1.0, 1.5), {-1.0, 0.5}}) {
    const auto [known, worst] = trial.compare_exponent(horizon, exact);
    EXPECT_GT(known, 0.1);
    EXPECT_LT(known, std::exp(-exact));
    EXPECT_LT(worst, 2e-3) << horizon;
  }
}

}  // namespace
}  // namespace footpoint::test
