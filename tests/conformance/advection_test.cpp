
#include <format>

#include "conformance/conformance.hpp"

namespace footpoint::test {
namespace {

/// A wave in a uniform flow, on a grid whose sides and spacings all differ.
const std::string wave = R"deck(
constants = { a = 1, b = -0.7, c = 1.9 }
grid = { cells = [37, 29, 23], lower = [0, -1, 2], upper = [1, 1, 5], boundary = "periodic" }
time = { end = 0.2, cfl = 1 }
velocity = { u = "a", v = "b", w = "c" }
[tracers.q]
initial = "sin(2*pi*x) + cos(pi*y) * sin(2*pi*z/3)"
exact = "sin(2*pi*(x - a*t)) + cos(pi*(y - b*t)) * sin(2*pi*(z - c*t)/3)"
)deck";

/// Solid rotation, where a tracer that is linear in space shows the trajectory's error alone.
const std::string rotation = R"deck(
grid = { cells = [65, 61], lower = [-2, -2], upper = [2, 2], boundary = "open" }
time = { end = 1, dt = 0.5 }
velocity = { u = "-y", v = "x" }
scheme = { interpolation = "linear" }
[tracers.q]
initial = "x"
)deck";

TEST_P(Conformance, CarriesAWaveAtEveryCflInBothDirections) {
  for (const double cfl : {0.001, 0.03, 0.5, 1.7, 4.0, 10.0}) {
    for (const int sign : {1, -1}) {
      for (const char* scheme : {"linear", "cubic"}) {
        SCOPED_TRACE(std::format("cfl {}, sign {}, {}", cfl, sign, scheme));
        constexpr int steps = 5;
        const Trial trial = run(
            wave,
            {"tracers.q.conserve=false",
             std::format("time={{ cfl = {}, end = {} }}", cfl, steps * cfl / 37),
             std::format("constants={{ a = {}, b = {}, c = {} }}", sign, -0.7 * sign, 1.9 * sign),
             std::format("scheme={{ interpolation = '{}', limiter = false }}", scheme)});
        // Lagrange's remainder along each axis, for a move of s cells and k radians per cell.
        double remainder = 0;
        for (const auto& [move, cells] :
             {std::pair(1.0, 37), {0.7 * 29 / 74, 29}, {1.9 * 23 / 111, 23}}) {
          const double s = std::fmod(cfl * move, 1);
          const double k = 2 * M_PI / cells;
          const double linear = s * (1 - s) * k * k / 2;
          remainder += scheme[0] == 'l' ? linear : linear * (1 + s) * (2 - s) * k * k / 12;
        }
        EXPECT_EQ(trial.clock().step, steps);
        EXPECT_LE(trial.error().max, steps * (remainder + (12 + cfl) * rounding()));
      }
    }
  }
}

TEST_P(Conformance, ShiftsByWholeCellsExactly) {
  const std::string deck = R"deck(
grid = { cells = [9, 5, 7], lower = [0, 0, 0], upper = [9, 5, 7], boundary = "periodic" }
time = { end = 3, dt = 1 }
velocity = { u = 2, v = -13, w = 1 }
[tracers.q]
initial = "floor(x) + 10 * floor(y) + 100 * floor(z)"
exact = """floor(x - 6) - 9 * floor((x - 6) / 9) + 10 * (floor(y + 39) - 5 * floor((y + 39) / 5))
           + 100 * (floor(z - 3) - 7 * floor((z - 3) / 7))"""
)deck";
  EXPECT_EQ(run(deck).error().max, 0);
  EXPECT_EQ(run(deck, {"scheme.trajectory=rk4", "scheme.interpolation=linear"}).error().max, 0);
  EXPECT_EQ(run(deck, {"velocity.v=-48", "time.end=3", "time.dt=1"}).clock().passes, 9);
}

TEST_P(Conformance, ConvergesAtTheOrderOfItsInterpolation) {
  for (const auto& [scheme, expected] : {std::pair("linear", 1), {"cubic", 3}, {"quintic", 5}}) {
    const auto error = [&, name = scheme](int refinement) {
      return run(wave, {std::format("grid.cells=[{}, {}, {}]", 21 * refinement, 17 * refinement,
                                    15 * refinement),
                        "time.cfl=0.6",
                        std::format("scheme={{ interpolation = '{}', limiter = false }}", name)})
          .error()
          .l2;
    };
    EXPECT_NEAR(order(error(1), error(2)), expected, 0.15) << scheme;
  }
}

TEST_P(Conformance, TracesAtTheOrderOfItsTrajectory) {
  for (const auto& [trajectory, expected] : {std::pair("rk2", 2), {"rk4", 4}}) {
    // In the middle of the domain q = x cos t + y sin t, so its moments give the angle turned.
    const auto error = [&, name = trajectory](double dt) {
      const Trial trial =
          run(rotation, {std::format("time.dt={}", dt), "time.end=2", "grid.cells=[41, 41]",
                         std::format("scheme.trajectory={}", name)});
      const std::string disc = " * (x^2 + y^2 < 0.5)";
      return std::fabs(std::atan2(trial.moment("y" + disc), trial.moment("x" + disc)) - 2);
    };
    EXPECT_NEAR(order(error(2.0 / 3), error(1.0 / 3)), expected, 0.3) << trajectory;
  }
}

TEST_P(Conformance, IsSecondOrderInTimeInUnsteadyFlow) {
  // A strain that starts from rest: x is stretched by exp(1 - cos t).
  const std::string deck = R"deck(
grid = { cells = [15, 13, 9], lower = [-1, -1, 0], upper = [1, 1, 1], boundary = "open" }
time = { end = 1, dt = 0.25 }
velocity = { u = "x * sin(t)", v = "0.5 * y * sin(t)" }
scheme = { interpolation = "linear" }
tracers.q = { initial = "x + y", exact = "x * exp(cos(t) - 1) + y * exp((cos(t) - 1) / 2)" }
)deck";
  for (const std::string trajectory : {"scheme.trajectory=rk2", "scheme.trajectory=rk4"}) {
    EXPECT_NEAR(order(run(deck, {trajectory}).error().l2,
                      run(deck, {trajectory, "time.dt=0.125"}).error().l2),
                2, 0.3)
        << trajectory;
  }
}

TEST_P(Conformance, FollowsAShearThatDoesNotSeparate) {
  // The flow is along x + y = constant, so it carries each line unchanged.
  const Trial trial = run(R"deck(
grid = { cells = [91, 77], lower = [0, 0], upper = ["2*pi", "2*pi"], boundary = "periodic" }
time = { end = 1, cfl = 3 }
velocity = { u = "sin(x + y) * cos(t)", v = "-sin(x + y) * cos(t)" }
tracers.q = { initial = "sin(x)", exact = "sin(x - sin(x + y) * sin(t))" }
)deck");
  EXPECT_LT(trial.error().l2, 2.5e-3);
}

TEST_P(Conformance, GivesEachTracerWhatItWouldGetAlone) {
  const std::string step = "tracers.q.initial=x > 0.5";
  const Trial many = run(wave, {"tracers.flat.initial=0.3", "tracers.flat.exact=0.3",
                                "tracers.step.initial=x > 0.5", "velocity.u=sin(y + t)"});
  EXPECT_EQ(many.summary(1).minimum, many.summary(1).maximum);
  EXPECT_EQ(many.summary(1).maximum, many.initial_summary(1).maximum);
  EXPECT_EQ(many.moment("sin(x + y + z)", 2),
            run(wave, {step, "velocity.u=sin(y + t)"}).moment("sin(x + y + z)"));
}

TEST_P(Conformance, LimitsOvershoots) {
  const std::string step = "tracers.q.initial=(x > 0.5) * (y > 0)";
  EXPECT_LT(run(wave, {step, "time.cfl=0.7", "scheme.limiter=false"}).summary().minimum, -0.01);
  const TracerSummary limited = run(wave, {step, "time.cfl=0.7"}).summary();
  EXPECT_EQ(limited.minimum, 0);
  EXPECT_LE(limited.maximum, 1);
}

}  // namespace
}  // namespace footpoint::test
