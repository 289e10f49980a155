#pragma once

#include "numerics/packs.hpp"

namespace footpoint {

/// A first try at a sum, in a format that turns out too small, may overflow harmlessly.
template <class Signed>
FOOTPOINT_INLINE Signed wrapping_sum(Signed a, Signed b) {
  using Unsigned = Like<Signed, std::uint64_t>;
  return static_cast<Signed>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
}

/// The result of a reduction. Integer sums and maxima do not depend on the order of their terms,
/// so they are the same for every launch shape and rank count.
template <int Sums, int Maxima, class Wide = double>
struct Tally {
  using Unsigned = Like<Wide, std::uint64_t>;

  static constexpr int sums = Sums;
  static constexpr int maxima = Maxima;

  Like<Wide, std::int64_t> sum[Sums]{};
  Unsigned maximum[Maxima]{};

  /// `size` is not negative, so its bits are in order. NaN is above all.
  FOOTPOINT_INLINE void note(int position, Wide size) {
    maximum[position] = greater(maximum[position], bits_as<Unsigned>(size));
  }
  /// Maximum 0 is the size of the largest term, from which the sums' format follows.
  FOOTPOINT_INLINE void note_magnitude(Wide size) { note(0, size); }
  double magnitude() const { return bits_as<double>(maximum[0]); }

  FOOTPOINT_INLINE Tally<Sums, Maxima> in_lane(int lane) const {
    Tally<Sums, Maxima> part;
    for (int n = 0; n < Sums; ++n) part.sum[n] = sum[n][lane];
    for (int n = 0; n < Maxima; ++n) part.maximum[n] = maximum[n][lane];
    return part;
  }

  FOOTPOINT_INLINE Tally& operator+=(const Tally& other) {
    FOOTPOINT_UNROLL
    for (int n = 0; n < Sums; ++n) sum[n] = wrapping_sum(sum[n], other.sum[n]);
    FOOTPOINT_UNROLL
    for (int n = 0; n < Maxima; ++n) maximum[n] = greater(maximum[n], other.maximum[n]);
    return *this;
  }
};

/// For a kernel that has no `fixed` format, as it sums nothing. It is run just once.
template <int Count>
using Maxima = Tally<1, Count>;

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
    const int exponent = std::ilogb(std::fmin(std::fmax(magnitude, 1e-280), largest<double>)) + 1;
    return {std::ldexp(1.0, bits - exponent), std::ldexp(1.0, bits)};
  }

  /// The high limb alone.
  template <class Wide>
  FOOTPOINT_INLINE auto units(Wide value) const {
    return integer_in(rounded(value, scale));
  }

  template <class Wide>
  FOOTPOINT_INLINE void add(Wide value, Like<Wide, std::int64_t>* sum) const {
    const Wide high = rounded(value, scale);
    const Wide rest = multiply_add(value, Wide{scale}, shifter - high);
    sum[0] = wrapping_sum(sum[0], integer_in(high));
    sum[1] = wrapping_sum(sum[1], integer_in(rounded(rest, limb)));
  }

  double high_value(std::int64_t sum) const { return static_cast<double>(sum) / scale; }

  FOOTPOINT_INLINE double value(const std::int64_t* sum) const {
    return (static_cast<double>(sum[0]) + static_cast<double>(sum[1]) / limb) / scale;
  }

  bool operator==(const FixedPoint&) const = default;

  /// Adding 1.5 · 2⁵² leaves the nearest integer in the low bits, with no slow conversion.
  static constexpr double shifter = 6755399441055744.0;
  /// The factor is a power of two, so fusing changes no bit.
  template <class Wide>
  FOOTPOINT_INLINE static Wide rounded(Wide value, double factor) {
    return multiply_add(value, Wide{factor}, Wide{shifter});
  }
  template <class Wide>
  FOOTPOINT_INLINE static auto integer_in(Wide shifted) {
    return static_cast<Like<Wide, std::int64_t>>(bits_as<Like<Wide, std::uint64_t>>(shifted) -
                                                 bits_as<std::uint64_t>(shifter));
  }
};

}  // namespace footpoint
