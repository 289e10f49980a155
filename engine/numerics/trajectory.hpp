#pragma once

#include "numerics/box.hpp"

namespace footpoint {

template <class Real>
FOOTPOINT_INLINE Vec3<Real> scaled(const Vec3<Real>& vector, const Vec3<Real>& factor) {
  return {vector[0] * factor[0], vector[1] * factor[1], vector[2] * factor[2]};
}

/// Integrates dx/ds = v(x) over one step from the centre of `cell`, by the midpoint rule
/// (2 stages) or classical Runge-Kutta (4), and returns the offset reached, in cells.
/// `travel` is the signed move, per axis, of a point whose stored velocity is 1.
template <int Dimensions, int Stages, class Device, class Real>
FOOTPOINT_INLINE Vec3<Real> trace(const Device& device, const Index3& cell,
                                  const Vec3<Real>& travel) {
  const Vec3<Real> half{travel[0] / 2, travel[1] / 2, travel[2] / 2};
  const Vec3<Real> k1 = device.template velocity_at<Dimensions>(cell);
  const Vec3<Real> k2 = device.template velocity_near<Dimensions>(cell, scaled(k1, half));
  if constexpr (Stages == 2) {
    return scaled(k2, travel);
  } else {
    const Vec3<Real> k3 = device.template velocity_near<Dimensions>(cell, scaled(k2, half));
    const Vec3<Real> k4 = device.template velocity_near<Dimensions>(cell, scaled(k3, travel));
    Vec3<Real> mean;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      // (k1 + 2 k2 + 2 k3 + k4) / 6, as a correction to k2 so that uniform flow is exact.
      const Real ends = (k1[axis] - k2[axis]) + (k4[axis] - k2[axis]);
      const Real excess = multiply_add(Real{2}, k3[axis] - k2[axis], ends);
      mean[axis] = multiply_add(excess, Real{1} / 6, k2[axis]);
    }
    return scaled(mean, travel);
  }
}

}  // namespace footpoint
