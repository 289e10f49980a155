#pragma once

#include "numerics/packs.hpp"

namespace footpoint {

/// The coordinate along one axis, as a function of the index. Cell n is centred on index n.
struct Ruler {
  double lower = -0.5;
  double step = 1;
  const double* nodes = nullptr;  ///< of an uneven axis: face, centre, face, ..., face
  int cells = 0;

  FOOTPOINT_INLINE double at(double index) const {
    if (nodes == nullptr) return lower + (index + 0.5) * step;
    const double place = 2 * index + 1;
    const int below = clamped(static_cast<int>(place), 0, 2 * cells - 1);
    return nodes[below] + (place - below) * (nodes[below + 1] - nodes[below]);
  }
};

/// The cells that share one index along one axis, relative to a cell of the grid's nominal spacing.
struct Slice {
  double width = 1;
  double ring = 1;    ///< cos(latitude) along y on a sphere: a further factor of the width along x
  double volume = 1;  ///< a cell's volume is the product of its three slices'
  double face[2]{1, 1};  ///< the area of the low and the high face, over the volume
  double link[2]{1, 1};  ///< that, over the distance to the neighbour's centre
};

/// The sizes of the cells of a block, ghost cells included. It has no tables if all are alike.
struct Metrics {
  const Slice* along[3]{};

  FOOTPOINT_INLINE bool even() const { return along[0] == nullptr; }

  FOOTPOINT_INLINE double ring(int axis, const Index3& cell) const {
    return axis == 0 ? along[1][cell[1]].ring : 1;
  }

  FOOTPOINT_INLINE double width(int axis, const Index3& cell) const {
    return even() ? 1 : slice(axis, cell).width * ring(axis, cell);
  }

  FOOTPOINT_INLINE double volume(const Index3& cell) const {
    return even() ? 1
                  : along[0][cell[0]].volume * along[1][cell[1]].volume * along[2][cell[2]].volume;
  }

  FOOTPOINT_INLINE double face(int axis, int side, const Index3& cell) const {
    return even() ? 1 : slice(axis, cell).face[side] / ring(axis, cell);
  }

  FOOTPOINT_INLINE double link(int axis, int side, const Index3& cell) const {
    return even() ? 1 : slice(axis, cell).link[side] / (ring(axis, cell) * ring(axis, cell));
  }

 private:
  FOOTPOINT_INLINE const Slice& slice(int axis, const Index3& cell) const {
    return along[axis][index_along(cell, axis)];
  }
};

}  // namespace footpoint
