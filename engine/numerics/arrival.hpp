#pragma once

#include "numerics/interpolation.hpp"
#include "numerics/limiter.hpp"

namespace footpoint {

template <class Real>
struct Arrival {
  Real value = 0;
  /// Its size is how far a mass correction may move the value either way: within its corners, and
  /// by no more than its error. Its sign is the way that sharpens the field.
  Real slack = 0;
  Real clipped = 0;  ///< what the limiter took away

  FOOTPOINT_INLINE Arrival times(Real factor) const {
    return {value * factor, slack * factor, clipped * factor};
  }
};

template <class Mask, Pack Real>
FOOTPOINT_INLINE Arrival<Real> select(const Mask& condition, const Arrival<Real>& a,
                                      const Arrival<Real>& b) {
  return {select(condition, a.value, b.value), select(condition, a.slack, b.slack),
          select(condition, a.clipped, b.clipped)};
}

/// What an advection leaves for the mass correction. Each has no data where it is not needed.
struct Residuals {
  Fields slack;
  Fields clipped;

  /// `distance` is in elements, from `cell`.
  template <class Real>
  FOOTPOINT_INLINE void store(const Index3& cell, int tracer, int distance,
                              const Arrival<Real>& arrival) const {
    if (slack.data != nullptr) put(slack.at<Real>(cell, tracer) + distance, arrival.slack);
    if (clipped.data != nullptr) put(clipped.at<Real>(cell, tracer) + distance, arrival.clipped);
  }

  template <class Real>
  FOOTPOINT_INLINE Arrival<Real> load(const Index3& cell, Real value) const {
    return {value, slack.data != nullptr ? slack.get<Real>(cell) : 0,
            clipped.data != nullptr ? clipped.get<Real>(cell) : 0};
  }
};

/// A tracer's value at a departure point. `range` is null if there is no limiter.
template <int Dimensions, int Points, bool Corrected, class Real, class Read>
FOOTPOINT_INLINE Arrival<Real> arrive(const Vec3<Real>& fraction, const Read& read,
                                      const Range* range) {
  const Real unlimited = Stencil<Dimensions, Points, Real>(fraction).interpolate(read);
  if constexpr (!Corrected) {
    if constexpr (Points > 2) {
      if (range != nullptr)
        return {limited<Dimensions>(unlimited, corners_of<Dimensions, Real>(read), read, range)};
    }
    return {unlimited};
  } else {
    const Corners<Real> corners = corners_of<Dimensions, Real>(read);
    const auto room_at = [&](Real value) {
      return greater(Real{0}, lesser(value - corners.low, corners.high - value));
    };
    if constexpr (Points == 2) {
      return {unlimited, room_at(unlimited)};
    } else {
      // The distance to the linear estimate measures the error. A peak has no room, so it is
      // spared.
      const Real error = unlimited - Stencil<Dimensions, 2, Real>(fraction).interpolate(read);
      const Real value =
          range != nullptr ? limited<Dimensions>(unlimited, corners, read, range) : unlimited;
      return {value, clamped(error, -room_at(value), room_at(value)), unlimited - value};
    }
  }
}

}  // namespace footpoint
