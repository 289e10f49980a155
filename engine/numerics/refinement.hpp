#pragma once

#include "numerics/packs.hpp"

namespace footpoint {

/// How many tracer cells lie across one cell of the velocity. Blocks start on a velocity cell.
struct Refinement {
  Index3 factor{1, 1, 1};
  int stagger = -1;  ///< the axis along which the values lie on their cells' low faces, if any

  FOOTPOINT_INLINE bool any() const { return factor[0] * factor[1] * factor[2] > 1; }

  FOOTPOINT_INLINE bool on_centres() const { return !any() && stagger < 0; }

  /// The velocity cell that holds a cell or ghost cell.
  FOOTPOINT_INLINE Index3 parent(const Index3& cell) const {
    Index3 result;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      result[axis] = (cell[axis] < 0 ? cell[axis] - factor[axis] + 1 : cell[axis]) / factor[axis];
    }
    return result;
  }
};

/// A backend's velocity as a field's cells see it, though they be finer or staggered.
template <class Device>
struct Sampler {
  using Real = typename Device::Real;

  const Device& device;
  const Refinement& refinement;

  template <int Dimensions>
  FOOTPOINT_INLINE Vec3<Real> velocity_at(const Index3& cell) const {
    return refinement.on_centres() ? device.template velocity_at<Dimensions>(cell)
                                   : velocity_near<Dimensions>(cell, {});
  }

  FOOTPOINT_INLINE Vec3<Real> velocity_at(const Index3& cell, int dimensions) const {
    return dimensions == 2 ? velocity_at<2>(cell) : velocity_at<3>(cell);
  }

  template <int Dimensions>
  FOOTPOINT_INLINE Vec3<Real> velocity_near(Index3 cell, Vec3<Real> offset) const {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      offset[axis] += axis == refinement.stagger ? -0.5F : 0.0F;
    }
    if (refinement.any()) {
      const Index3 parent = refinement.parent(cell);
      FOOTPOINT_UNROLL
      for (int axis = 0; axis < Dimensions; ++axis) {
        const int factor = refinement.factor[axis];
        const auto half_cells = of_each_cell<Real>(cell, [&](const Index3& at) {
          return 2 * (at[axis] - refinement.parent(at)[axis] * factor) + 1 - factor;
        });
        offset[axis] = (Real{0.5} * half_cells + offset[axis]) * (Real{1} / factor);
      }
      if constexpr (Pack<Real>) {
        const auto along = of_each_cell<Like<Real, int>>(
            cell, [&](const Index3& at) { return refinement.parent(at)[0] - parent[0]; });
        return device.template velocity_along<Dimensions>(parent, along, offset);
      }
      cell = parent;
    }
    return device.template velocity_near<Dimensions>(cell, offset);
  }
};

}  // namespace footpoint
