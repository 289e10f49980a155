#pragma once

#include "numerics/packs.hpp"

namespace footpoint {

/// Where the cells and ghost cells of a block lie in memory, in elements.
struct Layout {
  Index3 cells;
  Index3 halo;
  int row = 0;    ///< from a cell to its neighbour in y
  int plane = 0;  ///< from a cell to its neighbour in z; 0 in 2D
  std::int64_t origin = 0;
  std::int64_t size = 0;

  Box interior() const { return {{}, cells}; }

  Box padded() const { return {{-halo[0], -halo[1], -halo[2]}, shifted(cells, halo)}; }

  FOOTPOINT_INLINE std::int64_t position(const Index3& cell) const {
    return origin + std::int64_t{cell[2]} * plane + std::int64_t{cell[1]} * row + cell[0];
  }

  FOOTPOINT_INLINE int stride(int axis) const { return index_along({1, row, plane}, axis); }

  /// The distance to a cell within the halo's width, which always fits 32 bits.
  template <class Whole = int>
  FOOTPOINT_INLINE Whole distance(const Vec3<Whole>& shift) const {
    return shift[2] * plane + shift[1] * row + shift[0];
  }
};

/// Consecutive fields in device memory. They hold the backend's `Real`, which only kernels know.
struct Fields {
  void* data = nullptr;
  Layout layout;
  int first = 0;
  int count = 0;

  template <class Real>
  FOOTPOINT_INLINE Number<Real>* at(const Index3& cell, int field = 0) const {
    return static_cast<Number<Real>*>(data) + (first + field) * layout.size + layout.position(cell);
  }

  template <class Real>
  FOOTPOINT_INLINE Real get(const Index3& cell, int field = 0) const {
    return load<Real>(at<Real>(cell, field));
  }

  FOOTPOINT_INLINE Fields slice(int from, int length = 1) const {
    return {data, layout, first + from, length};
  }
};

}  // namespace footpoint
