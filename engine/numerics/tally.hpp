#pragma once

#include "numerics/portability.hpp"

namespace footpoint {

/// The result of a reduction. Integer sums and maxima do not depend on the order of their terms,
/// so they are the same for every launch shape and rank count.
template <int Sums, int Maxima>
struct Tally {
  static constexpr int sums = Sums;
  static constexpr int maxima = Maxima;

  std::int64_t sum[Sums]{};
  std::uint64_t maximum[Maxima]{};

  FOOTPOINT_INLINE Tally& operator+=(const Tally& other) {
    FOOTPOINT_UNROLL
    for (int n = 0; n < Sums; ++n) sum[n] += other.sum[n];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Maxima; ++n) maximum[n] = greater(maximum[n], other.maximum[n]);
    return *this;
  }
};

inline constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// Maps doubles to integers in the same order.
FOOTPOINT_INLINE std::uint64_t ordered_key(double value) {
  const auto bits = bits_as<std::uint64_t>(value);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

FOOTPOINT_INLINE double from_ordered_key(std::uint64_t key) {
  return bits_as<double>((key & sign_bit) != 0 ? key & ~sign_bit : ~key);
}

/// Writes a double as two integers: value = (high + low / limb) / scale.
struct FixedPoint {
  double scale = 1;
  double limb = 1;

  /// For a sum of up to `terms` values no larger than `magnitude`.
  static FixedPoint for_sum(double magnitude, std::int64_t terms) {
    const int bits = lesser(50, 61 - std::ilogb(static_cast<double>(terms)));
    const int exponent = std::ilogb(clamped(magnitude, 1e-280, largest<double>)) + 1;
    return {std::ldexp(1.0, bits - exponent), std::ldexp(1.0, bits)};
  }

  FOOTPOINT_INLINE void add(double value, std::int64_t* sum) const {
    // Adding 1.5 · 2⁵² leaves the nearest integer in the low bits, with no slow conversion.
    constexpr double shifter = 6755399441055744.0;
    const double units = clamped(value * scale, -limb, limb);
    const double high = units + shifter;
    const double low = (units - (high - shifter)) * limb + shifter;
    sum[0] += bits_as<std::int64_t>(high) - bits_as<std::int64_t>(shifter);
    sum[1] += bits_as<std::int64_t>(low) - bits_as<std::int64_t>(shifter);
  }

  FOOTPOINT_INLINE double value(const std::int64_t* sum) const {
    return (static_cast<double>(sum[0]) + static_cast<double>(sum[1]) / limb) / scale;
  }

  bool operator==(const FixedPoint&) const = default;
};

}  // namespace footpoint
