#include "transport/step_planner.hpp"

#include <algorithm>
#include <format>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

/// Steps within this fraction of the longest allowed are not worth more searching.
constexpr double near_enough = 1.03;
/// In cells; see VelocityModel::midpoint_error.
constexpr double allowed_midpoint_error = 0.01;
constexpr int most_steps_in_unsteady_leg = 64;
/// A step shorter than this fraction of the run could never finish it.
constexpr double shortest_step = 1e-12;
/// A last step may be longer by this fraction, so that rounding leaves no sliver after it.
constexpr double rounding_allowance = 1e-9;

std::int64_t pieces_of(double length, double piece) {
  return std::max<std::int64_t>(
      1, static_cast<std::int64_t>(std::ceil(length / piece - rounding_allowance)));
}

}  // namespace

std::int64_t Step::substeps() const { return pieces_of(cfl() * (1 - 1e-6), substep_move); }

void Clock::start_single(double end, const Step& next) {
  leg = {time, end, next.dt, 1, next.speed};
  taken = 0;
}

void Clock::advance(const Step& done) {
  ++step;
  passes += done.substeps();
  time = leg.time_after(++taken);
}

StepPlanner::StepPlanner(const Deck& deck, const VelocityModel& velocity)
    : deck_(deck), time_(deck.time), velocity_(velocity), sources_(deck) {
  const int last = deck.grid.dimensions - 1;
  const Axis& vertical = deck.grid.axes[last];
  for (const TracerSpec& tracer : deck.tracers) {
    settling_[last] = std::max(
        settling_[last], std::fabs(tracer.settling) / (vertical.least_step() * vertical.scale));
  }
  if (time_.dt && !deck.timeline.steady()) {
    // Later records are not known yet. One that is much faster than the first takes substeps.
    const double move =
        1.25 * top_speed(velocity.first_peaks()) * std::min(*time_.dt, deck.timeline.interval);
    substep_move_ = std::clamp(std::ceil(move), 4.0, longest_move);
  }
}

double StepPlanner::top_speed(const Peaks& peaks) const {
  return Step{0, 1, {peaks[0].bound, peaks[1].bound, peaks[2].bound}, settling_}.cfl();
}

Step StepPlanner::next(Clock& clock, double target, const RecordPeaks& records) const {
  if (clock.taken == clock.leg.steps || clock.leg.end > target) {
    clock.leg = plan(clock, target, records);
    clock.taken = 0;
  }
  const Leg& leg = clock.leg;
  const double remaining = leg.end - clock.time;
  const bool cut_short = remaining < leg.dt * (1 - rounding_allowance);
  return {clock.time, cut_short ? remaining : leg.dt, leg.speed, settling_, substep_move_};
}

/// In cells, for a velocity that is not known beforehand.
double StepPlanner::move_limit() const { return std::min(time_.cfl.value_or(4), longest_move); }

Step StepPlanner::next_at_speed(Clock& clock, double target, const Vec3<double>& speed,
                                double longest) const {
  Step step{clock.time, 1, speed, settling_};
  double dt = std::min({move_limit() / step.cfl(), longest,
                        time_.dt.value_or(sources_.longest_step()), target - clock.time});
  while (time_.cfl && sources_.varies() && !sources_.resolves({clock.time, clock.time + dt}))
    dt *= 0.7;
  if (dt < target - clock.time && !(dt >= shortest_step * time_.duration)) {
    throw SharedError(exit_failure, std::format("at step {} (t = {:.6g}) the flow needs steps of "
                                                "{:.3g}, so the run would take over {:g} of them",
                                                clock.step + 1, time_.physical(clock.time), dt,
                                                1 / shortest_step));
  }
  // Equal steps leave no sliver before the target.
  const std::int64_t steps = pieces_of(target - clock.time, dt);
  step.dt = (target - clock.time) / static_cast<double>(steps);
  clock.start_single(steps == 1 ? target : clock.time + step.dt, step);
  return step;
}

Step StepPlanner::of_length(Clock& clock, double dt, const Vec3<double>& speed,
                            const Vec3<double>& fullest) const {
  constexpr double farthest = 1e6;
  const Step step{clock.time, dt, speed, settling_, move_limit(), fullest};
  if (step.cfl() > farthest) {
    throw SharedError(exit_bad_input,
                      std::format("the step would move {:.3g} cells, and the limit is {:g}",
                                  step.cfl(), farthest));
  }
  clock.start_single(clock.time + dt, step);
  return step;
}

Vec3<double> StepPlanner::reach() const {
  if (deck_.flow || deck_.is_hosted) {
    // All that the halo's whole cells allow, as a second backend's flow may be a little faster.
    const double move = std::floor(1.02 * move_limit()) + 0.9;
    return {move, move, move};
  }
  constexpr Peak unknown{HUGE_VAL};
  Peaks peaks = velocity_.peaks({0, time_.duration}, {unknown, unknown, unknown});
  const double longest_step =
      velocity_.steady() ? step_for(peaks) : time_.dt.value_or(time_.duration);
  Vec3<double> reach;
  for (int axis = 0; axis < 3; ++axis) {
    const double move =
        (peaks[axis].bound + settling_[axis]) * std::min(longest_step, time_.duration);
    reach[axis] = std::fmin(move, std::min(substep_move_, time_.cfl.value_or(HUGE_VAL)));
  }
  return reach;
}

double StepPlanner::step_for(const Peaks& peaks) const {
  return time_.cfl ? std::min(*time_.cfl / top_speed(peaks), sources_.longest_step())
                   : time_.dt.value_or(0);
}

/// Steps between records are equal. A fixed one changes only to absorb the rounding of their times.
double StepPlanner::even_step(double length, double dt) const {
  const std::int64_t steps = pieces_of(length, time_.cfl ? dt : dt * (1 + Timeline::rounding));
  return time_.cfl || steps < pieces_of(length, dt) ? length / static_cast<double>(steps) : dt;
}

Leg StepPlanner::plan(const Clock& clock, double target, const RecordPeaks& records) const {
  const double start = clock.time;
  const bool in_series = !deck_.timeline.steady();
  Peaks stored;
  if (in_series) {
    // Velocity is linear in time between records, so a step that lands on them follows it fully.
    const Span span = deck_.span_from(start);
    const double next_record = time_.direction() * (span.times[1] - time_.start);
    if (next_record < target - deck_.timeline.tolerance()) target = next_record;
    stored = records(span);
    for (Peak& peak : stored) peak.time = start;
  }
  Window window = first_step(clock, target, stored);
  double dt = window.length;
  if (sources_.varies()) {
    while (!sources_.resolves({start, start + dt})) dt *= 0.7;
    window.length = dt;
  } else if (!velocity_.formulas_vary()) {
    window.length = target - start;
    if (in_series) dt = even_step(window.length, dt);
  } else if (dt * near_enough >= step_for(window.peaks)) {
    window = extend(window, start, target);
    dt = std::min(dt, step_for(window.peaks));
  }

  Leg leg{start, target, dt, pieces_of(target - start, dt), {}};
  for (int axis = 0; axis < 3; ++axis) leg.speed[axis] = window.peaks[axis].bound;
  if (!velocity_.formulas_vary() && !sources_.varies()) return leg;

  // Keep the steps that lie within the window and that follow the flow's changes.
  std::int64_t steps = 1;
  for (; steps < leg.steps; ++steps) {
    const Interval times{leg.time_after(steps), leg.time_after(steps + 1)};
    if (times.high - start > window.length + dt * rounding_allowance) break;
    if (time_.cfl && velocity_.midpoint_error(times, window.peaks) > allowed_midpoint_error) break;
  }
  leg.end = leg.time_after(steps);
  leg.steps = steps;
  return leg;
}

StepPlanner::Window StepPlanner::first_step(const Clock& clock, double target,
                                            const Peaks& stored) const {
  const double start = clock.time;
  Peaks peaks = velocity_.peaks({start, start}, stored);
  const bool adapts = time_.cfl && velocity_.formulas_vary();
  double dt = std::min(target - start, step_for(peaks));
  if (adapts && !std::isfinite(top_speed(peaks))) dt = target - start;

  for (;;) {
    peaks = velocity_.peaks({start, start + dt}, peaks);
    if (!adapts || dt < 4 * shortest_step * time_.duration) break;
    const double safe = step_for(peaks);
    if (dt > safe * near_enough) {
      // The best step lies between the two. Their geometric mean is exact for a flow from rest.
      dt = std::max(std::sqrt(dt * safe), dt / 4);
    } else if (velocity_.midpoint_error({start, start + dt}, peaks) > allowed_midpoint_error) {
      dt *= 0.7;
    } else {
      break;
    }
  }
  dt = std::min(dt, step_for(peaks));
  require_usable(peaks, clock);
  return {dt, peaks};
}

/// Doubles the window while the speed stays much the same, which spares a search at every step.
StepPlanner::Window StepPlanner::extend(Window window, double start, double target) const {
  const double first_speed = top_speed(window.peaks);
  // A loose bound is also a costly one, and it varies from search to search.
  const double leeway =
      std::fmin(std::fmax(window.peaks[fastest_axis(window.peaks)].doubt, near_enough), 1.15);
  for (int steps = 2; steps <= most_steps_in_unsteady_leg; steps *= 2) {
    if (window.length >= target - start) break;
    const double length = std::min(2 * window.length, target - start);
    const Peaks later = velocity_.peaks({start + window.length, start + length}, window.peaks);
    const double speed = top_speed(later);
    if (speed > first_speed * leeway || speed * leeway < first_speed) break;
    window.length = length;
    window.peaks = higher_of(window.peaks, later);
  }
  return window;
}

void StepPlanner::require_usable(const Peaks& peaks, const Clock& clock) const {
  const int axis = fastest_axis(peaks);
  const Peak& peak = peaks[axis];
  const double shortest = shortest_step * time_.duration;
  std::string what;
  if (!std::isfinite(peak.bound)) {
    what = "is not finite";
  } else if (std::min(step_for(peaks), longest_move / top_speed(peaks)) < shortest) {
    what = std::format(
        "reaches {:.3g}, so that with this cfl and any settling the run would take over {:g} "
        "steps,",
        peak.bound * deck_.grid.spacing[axis] *
            deck_.velocity_grid.metrics().width(axis, peak.cell),
        1 / shortest_step);
  } else {
    return;
  }
  throw SharedError(exit_failure, std::format("velocity {} {} at step {} (t = {:.6g}), in {}",
                                              component_names[axis], what, clock.step + 1,
                                              time_.physical(peak.time),
                                              deck_.velocity_grid.describe(peak.cell)));
}

}  // namespace footpoint
