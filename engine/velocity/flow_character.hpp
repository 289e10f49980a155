#pragma once

#include "numerics/fields.hpp"

namespace footpoint {

/// Whether a velocity keeps volume, by measures over the whole domain.
struct FlowCharacter {
  /// The largest ‖div u‖ / ‖∇u‖ that sampling a solenoidal flow is taken to explain.
  static constexpr double divergence_threshold = 0.03;

  double divergence = 0;  ///< ‖div u‖ / ‖∇u‖
  bool crosses_walls = false;
  bool crosses_solids = false;

  Fields divergence_field;  ///< has data if any tracer is a density

  bool solenoidal() const { return divergence <= divergence_threshold && !crosses_solids; }
};

}  // namespace footpoint
