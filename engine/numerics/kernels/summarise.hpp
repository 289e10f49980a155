#pragma once

#include "numerics/fields.hpp"
#include "numerics/tally.hpp"

namespace footpoint {

/// The sum of a field, then the key of its maximum and the inverted key of its minimum.
struct Summarise {
  using Result = Tally<2, 2>;

  Fields field;
  FixedPoint fixed;
  Result* result = nullptr;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Result& tally) const {
    const double value = *field.at<typename Device::Real>(cell);
    fixed.add(value, tally.sum);
    const std::uint64_t key = ordered_key(value);
    tally.maximum[0] = greater(tally.maximum[0], key);
    tally.maximum[1] = greater(tally.maximum[1], ~key);
  }
};

}  // namespace footpoint
