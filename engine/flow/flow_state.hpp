#pragma once

namespace footpoint {

/// What a solved flow remembers besides its fields.
struct FlowState {
  double dt = 0;            ///< of the last step; 0 before the first
  double longest_step = 0;  ///< that the next may be
  double peak_speed = 0;    ///< the highest root mean square so far
  double acceleration = 0;  ///< the highest of late, likewise
  int iterations = 0;       ///< of the last solve for the pressure
};

}  // namespace footpoint
