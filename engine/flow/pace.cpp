#include "flow/pace.hpp"

#include <algorithm>

namespace footpoint {

// The CFL number alone would not follow a flow that starts from rest, or that viscosity rules.
// So a step may change the velocity by only a share of the most that it has been.
double record_step(FlowState& state, const Deck& deck, double dt, const FlowSizes& sizes,
                   double buoyancy_frequency) {
  constexpr double share_per_cfl = 0.1;
  constexpr double negligible_move = 0.01;  // in cells; rounding must not shorten the step
  constexpr double least_driven_steps = 100;
  const FlowSpec& flow = deck.flow.value();
  // A step that rose and fell with a wave of buoyancy would pump it up.
  const double memory = flow.is_driven_by_tracers() ? 0.99 : 0;
  state.dt = dt;
  state.peak_speed = std::max(state.peak_speed, sizes.speed);
  state.acceleration = std::max(sizes.change / dt, memory * state.acceleration);

  double resolving = HUGE_VAL;
  if (const auto cfl = deck.time.cfl) {
    const double scale =
        std::max(state.peak_speed, negligible_move * deck.grid.finest_spacing() / dt);
    resolving = std::min(share_per_cfl * *cfl * scale / state.acceleration,
                         std::min(*cfl / 3, 1.0) / buoyancy_frequency);
    if (flow.is_driven_unsteadily())
      resolving = std::min(resolving, deck.time.duration / least_driven_steps);
  }
  state.longest_step = std::min(most_step_growth * dt, resolving);
  return resolving;
}

// It has no earlier velocity to extrapolate from, and a fluid at rest gives no sign of what a
// source will do.
double first_step(const Deck& deck, double resolving_step, const Vec3<double>& speed) {
  constexpr double share_of_cfl = 0.25;
  constexpr double share_of_run = 1e-4;
  if (!deck.time.cfl) return deck.time.dt.value_or(0);
  const double fastest = std::ranges::max(speed.along);
  return std::min(resolving_step, fastest > 0 ? share_of_cfl * *deck.time.cfl / fastest
                                              : share_of_run * deck.time.duration);
}

}  // namespace footpoint
