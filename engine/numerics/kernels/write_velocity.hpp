#pragma once

#include "numerics/fault.hpp"
#include "numerics/fields.hpp"
#include "numerics/formula.hpp"
#include "numerics/quantisation.hpp"

namespace footpoint {

/// Hands the backend the velocity of every cell and ghost cell, each component as a fraction of
/// its bound. A value past `limit` is reported and replaced, so no trajectory leaves the halo.
struct WriteVelocity {
  Formula formulas[3];
  Fields stored[3];   ///< read in place of the formula, where it has data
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
        formulas[axis].template add_column<Dimensions, Interpreted>(first, value);
      } else {
        FOOTPOINT_UNROLL
        for (int n = 0; n < Length; ++n) {
          if (n < count) value[n] = *stored[axis].at<typename Device::Real>(cell(first, n));
        }
      }
      int fault = -1;
      FOOTPOINT_UNROLL
      for (int n = Length - 1; n >= 0; --n) {
        const double fraction = value[n] * gain[axis];
        const bool allowed = std::fabs(fraction) <= limit[axis];
        if (!allowed && n < count) fault = 2 * n + (is_finite(value[n]) ? 1 : 0);
        velocity[n][axis] = Device::encode_velocity(allowed ? fraction : 0.0, dither);
      }
      if (fault >= 0) {
        const int kind =
            fault % 2 == 1 ? FaultSink::velocity_too_fast : FaultSink::velocity_not_finite;
        faults.report(device, kind + axis, cell(first, fault / 2));
      }
    }
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (n < count) device.template store_velocity<Dimensions>(cell(first, n), velocity[n]);
    }
  }

  FOOTPOINT_INLINE static Index3 cell(const Index3& first, int n) {
    return with_index(first, column_axis, first[column_axis] + n);
  }
};

template <class Launch>
void WriteVelocity::specialise(const Launch& launch) const {
  bool interpreted = false;
  for (const Formula& formula : formulas) interpreted |= formula.remainder.length > 0;
  if (faults.block.grid.dimensions == 2) {
    interpreted ? launch(WriteVelocityWith<2, true>{*this})
                : launch(WriteVelocityWith<2, false>{*this});
  } else {
    interpreted ? launch(WriteVelocityWith<3, true>{*this})
                : launch(WriteVelocityWith<3, false>{*this});
  }
}

}  // namespace footpoint
