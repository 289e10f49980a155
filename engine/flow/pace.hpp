#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// The most that a step may exceed the last by. Bounds on the extrapolated velocity rely on it.
inline constexpr double most_step_growth = 1.25;

/// Root mean squares of a velocity, and of its change in the last step.
struct FlowSizes {
  double speed = 0;
  double change = 0;
};

/// What a solved flow remembers besides its fields.
struct FlowState {
  double dt = 0;            ///< of the last step; 0 before the first
  double longest_step = 0;  ///< that the next may be
  double peak_speed = 0;    ///< the highest root mean square so far
  double acceleration = 0;  ///< the highest of late, likewise
  int iterations = 0;       ///< of the last solve for the pressure
};

/// Notes a step in `state`, and returns the longest that would follow the flow's changes.
double record_step(FlowState& state, const Deck& deck, double dt, const FlowSizes& sizes,
                   double buoyancy_frequency);

/// The longest first step, from that of a trial and from the speed in cells per unit time.
double first_step(const Deck& deck, double resolving_step, const Vec3<double>& speed);

}  // namespace footpoint
