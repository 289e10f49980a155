#pragma once

#include "numerics/grid.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// The velocity through one face of a fluid cell, from `normal(cell)` at cell centres: 0 at a wall
/// or a solid, and extrapolated from inside at an open face. With `through_walls`, a wall is open.
template <class Real, class Normal>
FOOTPOINT_INLINE double face_velocity(const Normal& normal, const Block& block,
                                      const Solids& solids, const Index3& cell, int axis, int side,
                                      bool through_walls = false) {
  const Grid& grid = block.grid;
  const int index = index_along(cell, axis);
  const int outward = side == 0 ? -1 : 1;
  const int beyond = block.first[axis] + index + outward;
  const bool outer = !grid.periodic(axis) && (beyond < 0 || beyond == grid.cells[axis]);
  if (outer ? grid.faces[axis][side] == Face::wall && !through_walls
            : solids.contain<Real>(with_index(cell, axis, index + outward))) {
    return 0;
  }
  const double own = normal(cell);
  const double other = normal(with_index(cell, axis, outer ? index - outward : index + outward));
  return own + (outer ? own - other : other - own) / 2;
}

}  // namespace footpoint
