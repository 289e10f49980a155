#include <gmock/gmock.h>

#include "simulation/problem.hpp"
#include "support/errors.hpp"
#include "support/world.hpp"
#include "unit/generators.hpp"

namespace footpoint::test {
namespace {

double sampled_peak(const Expression& expression, const Geometry& grid, const Interval& times,
                    int samples) {
  double peak = 0;
  for (int n = 0; n < grid.box().count(); ++n) {
    for (int s = 0; s < samples; ++s) {
      const double time = std::lerp(times.low, times.high, (s + 0.5) / samples);
      const Event event = event_at(grid, grid.box().cell_numbered(n), time);
      peak = std::fmax(peak, std::fabs(strict_value(expression, event)));
    }
  }
  return peak;
}

Geometry grid_of(const std::array<Axis, 3>& axes) {
  Geometry grid{.axes = axes};
  grid.measure();
  return grid;
}

TEST(Interval, HoldsEveryValue) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = random_expression(3);
    RC_LOG(text);
    const Expression expression = parse(text);
    Event event;
    std::array<Interval, 4> ranges;
    for (int n = 0; n < 4; ++n) {
      event.variable[n] = pick_real(-3, 3);
      ranges[n] = {event.variable[n] - pick_real(0, 2), event.variable[n] + pick_real(0, 2)};
    }
    const double value = strict_value(expression, event);
    RC_PRE(std::isfinite(value));
    RC_ASSERT(range_over(expression.program(), ranges).contains(value));
  }));
}

TEST(Peak, IsTightForFlowsThatDoNotSeparate) {
  const Geometry grid = grid_of({{{31, -2.03, 0.13}, {23, -2, 0.17}, {17, -2, 0.23}}});
  for (const char* text :
       {"y * tanh(sqrt(x^2 + y^2)) / sqrt(x^2 + y^2)", "sin(x + y*z) * cos(x - t)",
        "x * y - y * x + exp(-(x - t)^2 - y^2) * y"}) {
    const double sampled = sampled_peak(parse(text), grid, {0, 0.2}, 20);
    const double bound = find_peak(parse(text), grid, {0, 0.2}, {0.01, 20'000}).bound;
    EXPECT_GE(bound, sampled) << text;
    EXPECT_LE(bound, 1.03 * sampled) << text;
  }
}

TEST(Peak, IsFiniteAtARemovableSingularity) {
  const double bound =
      find_peak(parse("x * sin(t) / t"), grid_of({{{99, 0, 1}}}), {0, 1}, {0.01, 256}).bound;
  EXPECT_GE(bound, 98.5);
  EXPECT_LE(bound, 2 * 98.5);
}

struct Plan {
  std::vector<Step> steps;
  std::vector<double> landings;
  double travelled = 0;  ///< by the midpoint rule, at the first cell
};

Plan plan_for(const std::string& u, std::vector<std::string> overrides = {}) {
  overrides.push_back("velocity.u=" + u);
  const Problem problem(parse_deck("grid = { cells = [8, 2], lower = [0, 0], upper = [0.08, 1] }\n"
                                   "time = { end = 2, cfl = 2 }\ntracers.q = {}",
                                   "deck.toml", overrides),
                        world());
  const Deck& deck = problem.deck();
  Plan plan;
  for (Clock clock; clock.time < deck.time.end;) {
    const double target = problem.next_output(clock.time);
    const Step step = problem.planner().next(clock, target);
    clock.advance(step);
    EXPECT_NEAR(clock.time, step.start + step.dt, 1e-9);
    if (clock.time == target) plan.landings.push_back(target);
    plan.steps.push_back(step);
    const Expression& speed = deck.velocity[0].expression;
    plan.travelled += step.dt * speed(event_at(deck.grid, {}, step.start + step.dt / 2));
    const double move =
        step.dt * sampled_peak(speed, deck.grid, {step.start, clock.time}, 50) / 0.01;
    EXPECT_LE(move, deck.time.cfl.value_or(HUGE_VAL) * (1 + 1e-9)) << u << " at " << step.start;
    EXPECT_LE(move / step.substeps(), problem.reach()[0] * (1 + 1e-5));
  }
  return plan;
}

TEST(StepPlanner, HoldsTheCflOverWholeStepsWithoutWaste) {
  // Each flow, its distance with sign, and without.
  const std::tuple<const char*, double, double> flows[] = {
      {"1", 2, 2},
      {"t", 2, 2},
      {"t^4", 6.4, 6.4},
      {"sin(pi*t)", 0, 4 / M_PI},
      {"cos(pi*t/2)", 0, 4 / M_PI},
      {"if(t < 0.777, 0, 2)", 2.446, 2.446},
      {"if(t < 0.777, 1, -1)", -0.446, 2},
      {"100 * exp(-((t - 0.7) / 0.005)^2)", 0.886227, 0.886227}};
  for (const auto& [u, distance, path] : flows) {
    const Plan plan = plan_for(u);
    EXPECT_NEAR(plan.travelled, distance, 0.002) << u;
    EXPECT_LE(plan.steps.size(), 1.1 * path / 0.02 + 20) << u;
  }
}

TEST(StepPlanner, FollowsAnOscillationTooWeakForTheCflToSee) {
  EXPECT_NEAR(plan_for("0.05 * cos(30*t)").travelled, 0.05 * std::sin(60) / 30, 2e-4);
}

TEST(StepPlanner, LandsOnOutputTimesWithoutSlivers) {
  const Plan plan = plan_for("1", {"time.dt=0.1", "output.every=0.3", "time.end=0.9"});
  EXPECT_EQ(plan.landings, (std::vector{0.3, 0.6, 0.9}));
  EXPECT_EQ(plan.steps.size(), 9);
  EXPECT_EQ(plan_for("sin(t)", {"output.every=0.75"}).landings, (std::vector{0.75, 1.5, 2.0}));
  EXPECT_EQ(plan_for("0", {"output.every=0.5"}).steps.size(), 4);
}

TEST(StepPlanner, KeepsAFixedStepAndSplitsLongMoves) {
  const Plan plan = plan_for("t", {"time.dt=0.25"});
  ASSERT_EQ(plan.steps.size(), 8);
  EXPECT_EQ(plan.steps.front().substeps(), 1);
  EXPECT_EQ(plan.steps.back().substeps(), 4);
}

TEST(StepPlanner, StopsAtAVelocityThatCannotBeFollowed) {
  using testing::HasSubstr;
  using testing::ThrowsMessage;
  EXPECT_THAT([] { plan_for("sqrt(1 - t)"); },
              ThrowsMessage<SharedError>(HasSubstr("(t = 1), in cell")));
  EXPECT_THAT([] { plan_for("1 / (y - 0.75)"); },
              ThrowsMessage<SharedError>(HasSubstr("y = 0.75")));
  EXPECT_THAT([] { plan_for("1e30 * x"); },
              ThrowsMessage<SharedError>(HasSubstr("would take over")));
}

}  // namespace
}  // namespace footpoint::test
