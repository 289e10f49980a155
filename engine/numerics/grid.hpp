#pragma once

#include "numerics/box.hpp"

namespace footpoint {

enum class Face : std::uint8_t { periodic, wall, open };

/// The global grid. Values sit at cell centres; a 2D grid has one cell along z. Where cells differ
/// in size, `spacing` is the nominal one that Metrics refers to.
struct Grid {
  int dimensions = 3;
  Index3 cells{1, 1, 1};

  Vec3<double> spacing{1, 1, 1};
  Face faces[3][2]{};

  FOOTPOINT_INLINE Box box() const { return {{}, cells}; }
  FOOTPOINT_INLINE bool periodic(int axis) const { return faces[axis][0] == Face::periodic; }
  bool has(Face kind) const {
    for (int face = 0; face < 2 * dimensions; ++face) {
      if (faces[face / 2][face % 2] == kind) return true;
    }
    return false;
  }
  double finest_spacing() const {
    const double in_plane = lesser(spacing[0], spacing[1]);
    return dimensions == 2 ? in_plane : lesser(in_plane, spacing[2]);
  }
  double cell_volume() const { return spacing[0] * spacing[1] * spacing[2]; }

  /// The cell that a ghost index stands for: its periodic image, or else the cell at the edge.
  FOOTPOINT_INLINE int inside(int axis, int index) const {
    const int count = cells[axis];
    if (index >= 0 && index < count) return index;
    if (!periodic(axis)) return clamped(index, 0, count - 1);
    const int image = index < 0 ? index + count : index - count;
    return image >= 0 && image < count ? image : (index % count + count) % count;
  }
};

/// The part of the grid that one rank owns. Local cell (0, 0, 0) is global cell `first`.
struct Block {
  Grid grid;
  Index3 first;
  Index3 cells;

  Box global_box() const { return {first, shifted(first, cells)}; }

  FOOTPOINT_INLINE int global_index(int axis, int local) const {
    return grid.inside(axis, first[axis] + local);
  }

  FOOTPOINT_INLINE Index3 global_cell(const Index3& cell) const {
    return {global_index(0, cell[0]), global_index(1, cell[1]), global_index(2, cell[2])};
  }
};

}  // namespace footpoint
