#pragma once

#include "numerics/portability.hpp"

namespace footpoint {

/// One value per axis, in the order x, y, z.
template <class T>
struct Vec3 {
  T along[3]{};

  FOOTPOINT_INLINE T& operator[](int axis) { return along[axis]; }
  FOOTPOINT_INLINE const T& operator[](int axis) const { return along[axis]; }
  bool operator==(const Vec3&) const = default;
};

using Index3 = Vec3<int>;

FOOTPOINT_INLINE Index3 shifted(const Index3& cell, const Index3& shift) {
  return {cell[0] + shift[0], cell[1] + shift[1], cell[2] + shift[2]};
}

/// `cell` with its index along `axis` replaced. Selects, so that a GPU keeps it in registers.
FOOTPOINT_INLINE Index3 with_index(const Index3& cell, int axis, int index) {
  return {axis == 0 ? index : cell[0], axis == 1 ? index : cell[1], axis == 2 ? index : cell[2]};
}

FOOTPOINT_INLINE int index_along(const Index3& cell, int axis) {
  if (axis == 0) return cell[0];
  return axis == 1 ? cell[1] : cell[2];
}

FOOTPOINT_INLINE Index3 stepped(const Index3& cell, int axis, int by) {
  return with_index(cell, axis, index_along(cell, axis) + by);
}

/// The cells with lower <= index < upper. They are numbered with x varying fastest.
struct Box {
  Index3 lower;
  Index3 upper;

  FOOTPOINT_INLINE int extent(int axis) const { return upper[axis] - lower[axis]; }

  FOOTPOINT_INLINE std::int64_t count() const {
    return std::int64_t{extent(0)} * extent(1) * extent(2);
  }

  FOOTPOINT_INLINE bool contains(const Index3& cell) const {
    return cell[0] >= lower[0] && cell[0] < upper[0] && cell[1] >= lower[1] && cell[1] < upper[1] &&
           cell[2] >= lower[2] && cell[2] < upper[2];
  }

  FOOTPOINT_INLINE std::int64_t number_of(const Index3& cell) const {
    const std::int64_t row = std::int64_t{cell[2] - lower[2]} * extent(1) + (cell[1] - lower[1]);
    return row * extent(0) + (cell[0] - lower[0]);
  }

  FOOTPOINT_INLINE Index3 cell_numbered(std::int64_t number) const {
    const std::int64_t row = number / extent(0);
    return {lower[0] + static_cast<int>(number % extent(0)),
            lower[1] + static_cast<int>(row % extent(1)),
            lower[2] + static_cast<int>(row / extent(1))};
  }

  Box with_range(int axis, int from, int to) const {
    return {with_index(lower, axis, from), with_index(upper, axis, to)};
  }

  /// Calls `use` with boxes that make up all but `inner`, which lies within this.
  template <class Use>
  void for_each_around(const Box& inner, const Use& use) const {
    Box rest = *this;
    for (int axis = 2; axis >= 0; --axis) {
      for (const Box& part : {rest.with_range(axis, lower[axis], inner.lower[axis]),
                              rest.with_range(axis, inner.upper[axis], upper[axis])}) {
        if (part.count() > 0) use(part);
      }
      rest = rest.with_range(axis, inner.lower[axis], inner.upper[axis]);
    }
  }
};

}  // namespace footpoint
