#pragma once

#include "numerics/interpolation.hpp"
#include "numerics/quantisation.hpp"

namespace footpoint {

/// Velocity as one plain array per component, interpolated with exact weights. A backend
/// without textures makes its Device from this by adding `atomic_min`.
template <class Value>
struct ArrayVelocity {
  using Real = Value;
  using StoredVelocity = Vec3<Real>;
  static constexpr double velocity_unit = 1;

  Fields velocity;

  FOOTPOINT_INLINE static Real encode_velocity(Like<Real, double> value, const Dither& /*dither*/) {
    return static_cast<Real>(value);
  }

  template <int Dimensions>
  FOOTPOINT_INLINE void store_velocity(const Index3& cell, const StoredVelocity& value) const {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) put(velocity.at<Real>(cell, axis), value[axis]);
  }

  template <int Dimensions>
  FOOTPOINT_INLINE Vec3<Real> velocity_at(const Index3& cell) const {
    Vec3<Real> value;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) value[axis] = velocity.get<Real>(cell, axis);
    return value;
  }

  template <int Dimensions>
  FOOTPOINT_INLINE Vec3<Real> velocity_near(const Index3& cell, const Vec3<Real>& offset) const {
    return interpolated<Dimensions, Real>(cell, 0, offset);
  }

  /// For packs: each lane is near the cell that lies its own distance `along` x from `cell`.
  template <int Dimensions>
  FOOTPOINT_INLINE Vec3<Real> velocity_along(const Index3& cell, Like<Real, int> along,
                                             const Vec3<Real>& offset) const {
    return interpolated<Dimensions, Number<Real>>(cell, along, offset);
  }

  /// `Read` is what one place in memory gives the lanes: a value each, or one for all.
  template <int Dimensions, class Read>
  FOOTPOINT_INLINE Vec3<Real> interpolated(const Index3& cell, Like<Real, int> along,
                                           const Vec3<Real>& offset) const {
    const Layout& layout = velocity.layout;
    const auto place = split<Dimensions>(offset);
    const Stencil<Dimensions, 2, Real> stencil(place.fraction);
    return at_distance(along + layout.distance(place.whole), [&](int distance) {
      Vec3<Real> value;
      FOOTPOINT_UNROLL
      for (int axis = 0; axis < Dimensions; ++axis) {
        value[axis] = stencil.interpolate(
            MemoryReader<Read>{velocity.at<Real>(cell, axis) + distance, layout.row, layout.plane});
      }
      return value;
    });
  }
};

}  // namespace footpoint
