#pragma once

#include "numerics/box.hpp"

namespace footpoint {

/// Clips an interpolated value to the range of the corners of its departure cell.
template <int Dimensions, class Real, class Read>
FOOTPOINT_INLINE Real limited(Real value, const Read& read) {
  Real low = read(Index3{});
  Real high = low;
  FOOTPOINT_UNROLL
  for (int corner = 1; corner < (1 << Dimensions); ++corner) {
    const Real sample = read(Index3{corner & 1, (corner >> 1) & 1, corner >> 2});
    low = lesser(low, sample);
    high = greater(high, sample);
  }
  return clamped(value, low, high);
}

}  // namespace footpoint
