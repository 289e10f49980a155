#pragma once

#include "numerics/dispatch.hpp"
#include "numerics/fault.hpp"
#include "numerics/fields.hpp"
#include "numerics/formula.hpp"
#include "numerics/quantisation.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// The deck's velocity on a block, in the deck's units. It is 0 in solids.
struct VelocitySource {
  Formula formulas[3];
  Fields stored[3];  ///< read in place of the formula, where it has data
  Solids solids;

  template <class Real>
  FOOTPOINT_INLINE double at(int axis, const Index3& cell, int dimensions) const {
    if (solids.contain<Real>(cell)) return 0;
    return stored[axis].data != nullptr ? *stored[axis].at<Real>(cell)
                                        : formulas[axis].at(cell, dimensions);
  }
};

/// Hands the backend the velocity of every cell and ghost cell, each component as a fraction of
/// its bound. A value past `limit` is reported and replaced, so no trajectory leaves the halo.
struct WriteVelocity : VelocitySource {
  Vec3<double> gain;  ///< from a component's value to its fraction
  Vec3<double> limit;
  Dither dither;
  FaultSink faults;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

template <int Dimensions, bool Interpreted>
struct WriteVelocityWith : WriteVelocity {
  static constexpr int column_axis = Dimensions - 1;
  static constexpr bool interpreted = Interpreted;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& device, const Index3& first, int count) const {
    typename Device::StoredVelocity velocity[Length]{};
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      double value[Length]{};
      if (stored[axis].data == nullptr) {
        formulas[axis].template column<Dimensions, Interpreted>(first, value);
      } else {
        FOOTPOINT_UNROLL
        for (int n = 0; n < Length; ++n) {
          if (n < count)
            value[n] = *stored[axis].template at<typename Device::Real>(cell(first, n));
        }
      }
      if (solids.mask.data != nullptr) {
        FOOTPOINT_UNROLL
        for (int n = 0; n < Length; ++n) {
          if (n < count && solids.template contain<typename Device::Real>(cell(first, n)))
            value[n] = 0;
        }
      }
      // The last digit of a value that equals its bound is no reason to leave the fast path.
      const double usual = lesser(limit[axis], 1 + 1e-12) * Device::velocity_unit;
      const double factor = gain[axis] * Device::velocity_unit;
      bool all_usual = true;
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        value[n] *= factor;
        all_usual &= std::fabs(value[n]) <= usual;
      }
      if (!all_usual) restrain(device, axis, first, count, value);
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n)
        velocity[n][axis] = Device::encode_velocity(value[n], dither);
    }
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (n < count) device.template store_velocity<Dimensions>(cell(first, n), velocity[n]);
    }
  }

  template <int Length, class Device>
  FOOTPOINT_INLINE void restrain(const Device& device, int axis, const Index3& first, int count,
                                 double (&value)[Length]) const {
    constexpr double unit = Device::velocity_unit;
    int place = -1;
    int kind = 0;
    FOOTPOINT_UNROLL
    for (int n = Length - 1; n >= 0; --n) {
      const bool allowed = std::fabs(value[n]) <= limit[axis] * unit;
      if (!allowed && n < count) {
        place = n;
        kind = is_finite(value[n]) ? FaultSink::velocity_too_fast : FaultSink::velocity_not_finite;
      }
      value[n] = allowed ? clamped(value[n], -unit, unit) : 0;
    }
    if (place >= 0) faults.report(device, kind + axis, cell(first, place));
  }

  FOOTPOINT_INLINE static Index3 cell(const Index3& first, int n) {
    return with_index(first, column_axis, first[column_axis] + n);
  }
};

template <class Launch>
void WriteVelocity::specialise(const Launch& launch) const {
  bool interpreted = false;
  for (const Formula& formula : formulas) interpreted |= formula.remainder.length > 0;
  with_constant<2, 3>(faults.block.grid.dimensions, [&]<class Dimensions>(Dimensions) {
    interpreted ? launch(WriteVelocityWith<Dimensions::value, true>{*this})
                : launch(WriteVelocityWith<Dimensions::value, false>{*this});
  });
}

}  // namespace footpoint
