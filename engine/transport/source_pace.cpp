#include "transport/source_pace.hpp"

#include <algorithm>

namespace footpoint {
namespace {

constexpr PeakEffort effort{0.2, 32};
/// Of a source's peak.
constexpr double allowed_error = 1e-3;

}  // namespace

SourcePace::SourcePace(const Deck& deck)
    : grid_(deck.grid), shortest_step_(1e-5 * deck.time.duration) {
  if (!deck.time.cfl) return;

  for (const TracerSpec& tracer : deck.tracers) {
    if (tracer.source.is_zero()) continue;
    // Diffusion then spreads by at most `cfl` cells in a step, as advection does.
    for (int axis = 0; axis < grid_.dimensions; ++axis) {
      const double finest = grid_.spacing[axis] * grid_.narrowest(axis, grid_.box());
      longest_step_ = std::min(
          longest_step_, std::pow(*deck.time.cfl * finest, 2) / (2 * tracer.diffusivity[axis]));
    }
    if (tracer.source.expression.uses(time_variable)) {
      changing_.push_back(
          {tracer.source.expression,
           find_peak(tracer.source.expression, grid_, {0, deck.time.duration}, {0.2, 4096}).bound});
    }
  }
}

bool SourcePace::resolves(const Interval& times) const {
  if (times.high - times.low < shortest_step_) return true;
  return std::ranges::all_of(changing_, [&](const Changing& source) {
    const Peak peak = find_peak(source.expression, grid_, times, effort);
    const double middle =
        std::fabs(source.expression(event_at(grid_, peak.cell, (times.low + times.high) / 2)));
    const double allowed = allowed_error * source.peak;
    // The second test finds a pulse that lies between the nodes of the first.
    return !(midpoint_excess(source.expression, grid_, peak.cell, times) > allowed) &&
           !(peak.bound > 4 * middle + 100 * allowed);
  });
}

}  // namespace footpoint
