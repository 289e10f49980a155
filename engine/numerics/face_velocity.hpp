#pragma once

#include "numerics/grid.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// The stored velocity through one face of a fluid cell: 0 at a wall or a solid, and extrapolated
/// from inside at an open face. With `through_walls`, a wall counts as open.
template <int Dimensions, class Device>
FOOTPOINT_INLINE double face_velocity(const Device& device, const Block& block,
                                      const Solids& solids, const Index3& cell, int axis, int side,
                                      bool through_walls = false) {
  using Real = typename Device::Real;
  const Grid& grid = block.grid;
  const int index = index_along(cell, axis);
  const int outward = side == 0 ? -1 : 1;
  const auto normal = [&](int shift) -> double {
    const auto velocity =
        device.template velocity_at<Dimensions>(with_index(cell, axis, index + shift));
    return axis == 0 ? velocity[0] : (axis == 1 ? velocity[1] : velocity[2]);
  };
  const int beyond = block.first[axis] + index + outward;
  if (!grid.periodic(axis) && (beyond < 0 || beyond == grid.cells[axis])) {
    if (grid.faces[axis][side] == Face::wall && !through_walls) return 0;
    return normal(0) + (normal(0) - normal(-outward)) / 2;
  }
  if (solids.contain<Real>(with_index(cell, axis, index + outward))) return 0;
  return (normal(0) + normal(outward)) / 2;
}

}  // namespace footpoint
