#pragma once

#include "numerics/solids.hpp"

namespace footpoint {

/// One stage of exp(z (A - 1)) q = Σ cₖ Tₖ(A) q, where z (A - 1) is κ dt times the discrete
/// Laplacian and the eigenvalues of A lie in [-1, 1]. It is Clenshaw's recurrence, for the
/// deviation e from what a constant would give:
///   eₖ = factor · (β (A - 1) q + A eₖ₊₁) - eₖ₊₂,  with factor 2, or 1 in the last stage,
/// which gives the result as q + e₀. A constant therefore stays exactly constant.
struct DiffusionStage {
  Fields tracer;
  Fields newer;  ///< eₖ₊₁; 0 if it has no data
  Fields older;  ///< eₖ₊₂, replaced by eₖ
  bool older_is_zero = false;
  Solids solids;
  Vec3<double> weight;  ///< of each neighbour in A
  double beta = 0;
  double factor = 2;
  int dimensions = 3;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    Real& result = *older.at<Real>(cell);
    if (solids.contain<Real>(cell)) {
      result = 0;
      return;
    }
    Real sum = static_cast<Real>(beta) * spread<Real>(tracer, cell);
    if (newer.data != nullptr) sum += *newer.at<Real>(cell) + spread<Real>(newer, cell);
    result = static_cast<Real>(factor) * sum - (older_is_zero ? 0 : result);
  }

  /// (A - 1) f. Nothing passes a solid, nor an outer face, whose ghost cell copies the edge.
  template <class Real>
  FOOTPOINT_INLINE Real spread(const Fields& field, const Index3& cell) const {
    const Real own = *field.at<Real>(cell);
    Real sum = 0;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (axis == dimensions) break;
      const auto difference = [&](int shift) {
        const Index3 other = with_index(cell, axis, cell[axis] + shift);
        return solids.contain<Real>(other) ? 0 : *field.at<Real>(other) - own;
      };
      sum = multiply_add(static_cast<Real>(weight[axis]), difference(-1) + difference(1), sum);
    }
    return sum;
  }
};

/// Adds the last stage to the tracer. The exact result is within range, so the clip only removes
/// rounding.
struct FinishDiffusion {
  Fields tracer;
  Fields change;
  Range range;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    add_within(*tracer.at<Real>(cell), *change.at<Real>(cell), range);
  }
};

}  // namespace footpoint
