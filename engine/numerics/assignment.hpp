#pragma once

#include "numerics/fields.hpp"

namespace footpoint {

enum class Reads : std::uint8_t { other_fields, its_target };

/// Makes a column kernel of a K that sets each cell of its field `to` to `value<Real>(cell)`.
/// A column is read whole before any of it is stored, so that its loads are in flight together.
template <class K, Reads reads = Reads::other_fields>
struct Assignment {
  static constexpr Packs packs{.repeatable = reads == Reads::other_fields, .streams = true};
  static constexpr int column_axis = 1;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& /*device*/, const Index3& first, int count) const {
    using Real = typename Device::Real;
    const K& kernel = static_cast<const K&>(*this);
    Real values[Length];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n)
      values[n] = kernel.template value<Real>(stepped(first, column_axis, lesser(n, count - 1)));
    Number<Real>* target = kernel.to.template at<Real>(first);
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (n < count) put(target + n * kernel.to.layout.row, values[n]);
    }
  }
};

}  // namespace footpoint
