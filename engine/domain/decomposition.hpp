#pragma once

#include <optional>

#include "numerics/fields.hpp"
#include "numerics/grid.hpp"

namespace footpoint {

/// A Cartesian split of the grid. Along an axis, blocks differ by at most one cell.
class Decomposition {
 public:
  /// Picks the split with the least surface to exchange. Throws InputError, with rank counts that
  /// would do, if there is none.
  Decomposition(const Grid& grid, int ranks);

  /// The same split of a grid whose cells are whole parts of this one's.
  Decomposition refined(const Grid& fine) const;

  const Index3& parts() const { return parts_; }
  Block block(int rank) const;

  /// The rank across the low (0) or high (1) side of a block, if there is one.
  std::optional<int> neighbour(int rank, int axis, int side) const;

  int thinnest_block(int axis) const { return units(axis) / parts_[axis] * unit_[axis]; }

 private:
  int units(int axis) const { return grid_.cells[axis] / unit_[axis]; }

  Grid grid_;
  Index3 parts_;
  Index3 unit_{1, 1, 1};  ///< the cells that stay together
};

/// The memory layout of a block with `halo` ghost cells on each side. Throws InputError if a
/// halo's distances would not fit 32 bits.
Layout make_layout(const Block& block, const Index3& halo);

}  // namespace footpoint
