#pragma once

#include "numerics/refinement.hpp"

namespace footpoint {

/// How far a step leads back in time, in cells.
struct Motion {
  Vec3<double> travel;  ///< per axis, at a stored velocity of 1
  double drift = 0;     ///< along the last axis, from settling
  Refinement refinement;
  Vec3<double> fullest{1, 1, 1};  ///< no stored velocity is larger

  /// Into how many pieces to cut any path so that none is over half a cell along any axis.
  FOOTPOINT_INLINE int pieces() const {
    const auto move = [&](int axis) { return std::fabs(travel[axis]) * fullest[axis]; };
    const double farthest = greater(move(0), greater(move(1), move(2)));
    return 1 + static_cast<int>(2 * (farthest + std::fabs(drift)));
  }
};

template <class Real>
FOOTPOINT_INLINE Vec3<Real> scaled(const Vec3<Real>& vector, const Vec3<Real>& factor) {
  return {vector[0] * factor[0], vector[1] * factor[1], vector[2] * factor[2]};
}

template <int Dimensions, class Real>
FOOTPOINT_INLINE Vec3<Real> displacement(const Vec3<Real>& velocity, const Vec3<Real>& travel,
                                         Real drift) {
  constexpr int last = Dimensions - 1;
  Vec3<Real> move = scaled(velocity, travel);
  move[last] = multiply_add(velocity[last], travel[last], drift);
  return move;
}

/// A Motion in the precision of the paths. It turns a velocity into an offset, in cells.
template <int Dimensions, class Real>
class Pace {
 public:
  FOOTPOINT_INLINE explicit Pace(const Motion& motion)
      : travel_{static_cast<Real>(motion.travel[0]), static_cast<Real>(motion.travel[1]),
                static_cast<Real>(motion.travel[2])},
        half_travel_{travel_[0] / 2, travel_[1] / 2, travel_[2] / 2},
        drift_(static_cast<Real>(motion.drift)),
        half_drift_(drift_ / 2) {}

  FOOTPOINT_INLINE Vec3<Real> whole(const Vec3<Real>& velocity) const {
    return displacement<Dimensions>(velocity, travel_, drift_);
  }
  FOOTPOINT_INLINE Vec3<Real> half(const Vec3<Real>& velocity) const {
    return displacement<Dimensions>(velocity, half_travel_, half_drift_);
  }

 private:
  Vec3<Real> travel_;
  Vec3<Real> half_travel_;
  Real drift_;
  Real half_drift_;
};

/// Integrates dx/ds = v(x) over one step from the centre of `cell`, by the midpoint rule
/// (2 stages) or classical Runge-Kutta (4), and returns the offset reached, in cells.
template <int Dimensions, int Stages, class Device>
FOOTPOINT_INLINE auto trace(const Device& device, const Index3& cell, const Motion& motion) {
  using Real = typename Device::Real;
  const Pace<Dimensions, Real> pace(motion);
  const Vec3<Real> k1 = device.template velocity_at<Dimensions>(cell);
  const Vec3<Real> k2 = device.template velocity_near<Dimensions>(cell, pace.half(k1));
  if constexpr (Stages == 2) {
    return pace.whole(k2);
  } else {
    const Vec3<Real> k3 = device.template velocity_near<Dimensions>(cell, pace.half(k2));
    const Vec3<Real> k4 = device.template velocity_near<Dimensions>(cell, pace.whole(k3));
    Vec3<Real> mean;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      // (k1 + 2 k2 + 2 k3 + k4) / 6, as a correction to k2 so that uniform flow is exact.
      const Real ends = (k1[axis] - k2[axis]) + (k4[axis] - k2[axis]);
      const Real excess = multiply_add(Real{2}, k3[axis] - k2[axis], ends);
      mean[axis] = multiply_add(excess, Real{1} / 6, k2[axis]);
    }
    return pace.whole(mean);
  }
}

}  // namespace footpoint
