#pragma once

#include <array>
#include <optional>
#include <vector>

#include "numerics/fields.hpp"
#include "numerics/grid.hpp"

namespace footpoint {

/// A Cartesian split of the grid.
class Decomposition {
 public:
  /// Picks the even split with the least surface to exchange. Throws InputError, with rank counts
  /// that would do, if there is none.
  Decomposition(const Grid& grid, int ranks);

  /// The split in which each rank has its entry of `boxes`. Throws InputError unless they tile the
  /// grid and line up along every axis.
  Decomposition(const Grid& grid, const std::vector<Box>& boxes);

  /// The same split of a grid whose cells are whole parts of this one's.
  Decomposition refined(const Grid& fine) const;

  /// Of a grid with cells twice as long where `halving` is 1. Each goes with its first half, so a
  /// block may be left empty.
  Decomposition coarsened(const Grid& coarse, const Index3& halving) const;
  /// Whether that would give a coarse cell halves on two ranks.
  bool splits_pairs(const Index3& halving) const;

  const Index3& parts() const { return parts_; }
  Block block(int rank) const;

  /// The rank across the low (0) or high (1) side of a block, if there is one.
  std::optional<int> neighbour(int rank, int axis, int side) const;

  int thinnest_block(int axis) const { return thinnest_[axis]; }

 private:
  void measure();

  Grid grid_;
  Index3 parts_;
  std::array<std::vector<int>, 3> cuts_;  ///< where each block starts, and the last one ends
  Index3 thinnest_;
  std::vector<int> owners_;     ///< of the blocks, x fastest
  std::vector<Index3> places_;  ///< of each rank's block
};

/// The memory layout of a block with `halo` ghost cells on each side. Throws InputError if a
/// halo's distances would not fit 32 bits.
Layout make_layout(const Block& block, const Index3& halo);

}  // namespace footpoint
