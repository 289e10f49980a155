#pragma once

#include "numerics/fields.hpp"
#include "numerics/refinement.hpp"

namespace footpoint {

/// How exactly a backend computes. Every entry is a largest error.
struct Arithmetic {
  double rounding = 0;         ///< of one operation, relative
  double underflow = 0;        ///< the smallest normal number
  double velocity_level = 0;   ///< of a stored velocity, as a fraction of its component's bound
  double velocity_weight = 0;  ///< of a weight of the velocity's interpolation, in cells
};

/// Adds to `bound` the error that one step in the given arithmetic can make in `tracer`:
///   e = Σₐ δₐ |Δₐ q| + c ε |q|,   δₐ = travelₐ (level + c ε + weight Σᵦ |Δᵦ vₐ|),
/// where Δ is the larger difference to a neighbour and δₐ the error of the departure point.
struct AddErrorBound {
  /// c: the roundings that reach one result. Each axis adds one at full size in the interpolation
  /// and at most as many again in its weights and its trajectory.
  static constexpr double roundings = 8;

  Fields tracer;
  Fields bound;
  Vec3<double> travel;
  Arithmetic arithmetic;
  int dimensions = 3;
  Refinement refinement;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& cell) const {
    const Sampler<Device> sampler{device, refinement};
    dimensions == 2 ? add<2>(sampler, cell) : add<3>(sampler, cell);
  }

  template <int Dimensions, class Device>
  FOOTPOINT_INLINE void add(const Device& device, const Index3& cell) const {
    using Real = typename Device::Real;
    const double value = *tracer.at<Real>(cell);
    const Vec3<Real> velocity = device.template velocity_at<Dimensions>(cell);
    Vec3<double> slope;
    Vec3<double> shear;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Index3 below = with_index(cell, axis, cell[axis] - 1);
      const Index3 above = with_index(cell, axis, cell[axis] + 1);
      slope[axis] = steeper(*tracer.at<Real>(below), value, *tracer.at<Real>(above));
      const Vec3<Real> low = device.template velocity_at<Dimensions>(below);
      const Vec3<Real> high = device.template velocity_at<Dimensions>(above);
      for (int n = 0; n < Dimensions; ++n)
        shear[n] += refinement.factor[axis] * steeper(low[n], velocity[n], high[n]);
    }
    const double rounding = roundings * arithmetic.rounding;
    double error = rounding * std::fabs(value) + arithmetic.underflow;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const double stored =
          arithmetic.velocity_level + rounding + arithmetic.velocity_weight * shear[axis];
      error += (std::fabs(travel[axis]) * stored + rounding) * slope[axis];
    }
    *bound.at<Real>(cell) += static_cast<Real>(error);
  }

  FOOTPOINT_INLINE static double steeper(double below, double centre, double above) {
    return greater(std::fabs(centre - below), std::fabs(above - centre));
  }
};

}  // namespace footpoint
