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
/// where Δ is the larger difference to a neighbour on the field's own grid, and δₐ the error of the
/// departure point.
struct AddErrorBound {
  /// c: the roundings that reach one result. Each axis adds one at full size in the interpolation
  /// and at most as many again in its weights and its trajectory.
  static constexpr double roundings = 8;
  static constexpr Packs packs{.wide = true};

  Fields tracer;
  Fields bound;
  Vec3<double> travel;
  Arithmetic arithmetic;
  int dimensions = 3;
  Refinement refinement;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& cell) const {
    const Index3 parent = refinement.any() ? refinement.parent(cell) : cell;
    dimensions == 2 ? add<2>(device, cell, parent) : add<3>(device, cell, parent);
  }

  /// Refined cells share their velocity, so that of a pack is not a pack in memory.
  template <class Device>
  FOOTPOINT_INLINE bool pack(const Device& device, const Index3& first) const {
    if (refinement.any()) return false;
    (*this)(device, first);
    return true;
  }

  template <int Dimensions, class Device>
  FOOTPOINT_INLINE void add(const Device& device, const Index3& cell, const Index3& parent) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const auto steeper = [](Real below, Real centre, Real above) {
      return greater(absolute(Wide(centre) - Wide(below)), absolute(Wide(above) - Wide(centre)));
    };
    const Real value = tracer.get<Real>(cell);
    const Vec3<Real> velocity = device.template velocity_at<Dimensions>(parent);
    Vec3<Wide> slope;
    Vec3<Wide> shear;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      slope[axis] = steeper(tracer.get<Real>(stepped(cell, axis, -1)), value,
                            tracer.get<Real>(stepped(cell, axis, 1)));
      const Vec3<Real> low = device.template velocity_at<Dimensions>(stepped(parent, axis, -1));
      const Vec3<Real> high = device.template velocity_at<Dimensions>(stepped(parent, axis, 1));
      for (int n = 0; n < Dimensions; ++n) shear[n] += steeper(low[n], velocity[n], high[n]);
    }
    const double rounding = roundings * arithmetic.rounding;
    Wide error = rounding * absolute(Wide(value)) + arithmetic.underflow;
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Wide stored =
          arithmetic.velocity_level + rounding + arithmetic.velocity_weight * shear[axis];
      error += (std::fabs(travel[axis]) * stored + rounding) * slope[axis];
    }
    put(bound.at<Real>(cell), bound.get<Real>(cell) + Real(error));
  }
};

}  // namespace footpoint
