#pragma once

#include "numerics/packs.hpp"

namespace footpoint {

/// The values that a tracer can physically take. Either end may be infinite.
struct Range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

/// Adds `change`, without letting rounding carry the value out of its range.
template <class Real>
FOOTPOINT_INLINE Real sum_within(Real value, Real change, const Range& range) {
  return clamped(value + change, lesser(value, static_cast<Real>(range.low)),
                 greater(value, static_cast<Real>(range.high)));
}

FOOTPOINT_INLINE Index3 corner_numbered(int number) {
  return {number & 1, (number >> 1) & 1, number >> 2};
}

/// The highest value (with `sign` -1, minus the lowest) that smooth data could reach in a cell.
/// An edge q₀q₁ of the cell holds a peak only if the data rise into it and fall after it, and a
/// parabola there exceeds both ends by at most min(q₀ - q₋₁, q₁ - q₂) / 8. A resolved peak also
/// bends alike at both ends. The shoulder of a step does not, so it gets no room to ripple.
template <int Dimensions, class Real, class Read>
FOOTPOINT_INLINE Real highest_smooth_value(const Read& read, Real sign) {
  const Real headroom = 0.125;
  // Bends that differ by a quarter leave no room. A sharper test would amplify rounding errors.
  const Real evenness = 4;
  Real highest = sign * read(Index3{});
  FOOTPOINT_UNROLL
  for (int edge = 0; edge < (Dimensions << Dimensions); ++edge) {
    const int axis = edge >> Dimensions;
    const Index3 start = corner_numbered(edge % (1 << Dimensions));
    if (start[axis] == 1) continue;
    const auto node = [&](int index) { return sign * read(with_index(start, axis, index)); };
    const Real rise = node(0) - node(-1);
    const Real fall = node(1) - node(2);
    const Real step = node(1) - node(0);
    // With bends D₀ = rise - step and D₁ = fall + step: (D₀ + D₁) / 2 - evenness · |D₀ - D₁|.
    const Real bend = multiply_add(-evenness, absolute(rise - fall - 2 * step), (rise + fall) / 2);
    const Real room = greater(Real{0}, lesser(bend, lesser(rise, fall)));
    highest = greater(highest, multiply_add(headroom, room, greater(node(0), node(1))));
  }
  return highest;
}

/// The least and greatest value at the corners of a cell.
template <class Real>
struct Corners {
  Real low;
  Real high;
};

template <int Dimensions, class Real, class Read>
FOOTPOINT_INLINE Corners<Real> corners_of(const Read& read) {
  Corners<Real> corners{read(Index3{}), read(Index3{})};
  FOOTPOINT_UNROLL
  for (int corner = 1; corner < (1 << Dimensions); ++corner) {
    corners.low = lesser(corners.low, read(corner_numbered(corner)));
    corners.high = greater(corners.high, read(corner_numbered(corner)));
  }
  return corners;
}

/// Keeps an interpolated value within the corners of its cell, except at a smooth peak or trough,
/// and there within the tracer's range.
template <int Dimensions, class Real, class Read>
FOOTPOINT_INLINE Real limited(Real value, const Corners<Real>& around, const Read& read,
                              const Range* range) {
  const auto [low, high] = around;
  const auto outside = (value < low) | (value > high);
  if (!any(outside)) return value;

  const Real sign = select(value > high, Real{1}, Real{-1});
  const Real corners = select(value > high, high, -low);
  const Real physical =
      select(value > high, static_cast<Real>(range->high), static_cast<Real>(-range->low));
  const auto has_room = outside & (corners < physical);
  Real most = corners;
  if (any(has_room)) {
    forget_loads();
    most = select(
        has_room,
        lesser(sign * value, lesser(physical, highest_smooth_value<Dimensions>(read, sign))), most);
  }
  return select(outside, sign * most, value);
}

}  // namespace footpoint
