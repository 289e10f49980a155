#pragma once

#include "numerics/portability.hpp"

namespace footpoint {

/// Rounds velocity to 16-bit levels so that the error averages out over successive writes.
/// Plain rounding would freeze any flow slower than half a level.
struct Dither {
  static constexpr int levels = 32767;
  /// A value with 16 bits below the level is `fine_levels` times the fraction in [-1, 1].
  static constexpr double fine_levels = levels * 65536.0;

  std::uint32_t multiplier = 0;
  std::uint32_t phase = 0x8000;

  /// Steady: write n is round((n+1) v) - round(n v), so the running error stays under half a
  /// level. Unsteady: the threshold follows the golden-ratio sequence, which suits any v(t).
  static Dither for_write(std::int64_t write, bool steady) {
    constexpr std::uint32_t golden = 40503;
    const auto n = static_cast<std::uint32_t>(write);
    return steady ? Dither{n, 0x8000} : Dither{0, n * golden + 0x8000};
  }

  FOOTPOINT_INLINE std::int16_t level(std::int32_t fine) const {
    const std::uint32_t threshold =
        (multiplier * static_cast<std::uint32_t>(fine) + phase) & 0xFFFF;
    return static_cast<std::int16_t>((static_cast<std::uint32_t>(fine) + threshold) >> 16);
  }
};

}  // namespace footpoint
