#pragma once

#include "numerics/portability.hpp"

namespace footpoint {

/// Rounds velocity to 16-bit levels so that the error averages out over successive writes.
/// Plain rounding would freeze any flow slower than half a level.
struct Dither {
  static constexpr int levels = 32767;
  /// A value with 16 bits below the level is `fine_levels` times the fraction in [-1, 1].
  static constexpr double fine_levels = levels * 65536.0;

  std::uint32_t write = 0;  ///< counts the writes
  bool steady = false;

  FOOTPOINT_INLINE std::int16_t level(std::int32_t fine) const {
    // Steady: write n is round((n+1) v) - round(n v), so the running error stays under half a
    // level. Unsteady: the threshold follows the golden-ratio sequence, which suits any v(t).
    constexpr std::uint32_t golden = 40503;
    constexpr std::int32_t limit = levels * 65536;
    const std::int32_t value = clamped(fine, -limit, limit);
    const std::uint32_t advance = steady ? static_cast<std::uint32_t>(value) : golden;
    const auto threshold = static_cast<std::int32_t>((write * advance + 0x8000U) & 0xFFFFU);
    return static_cast<std::int16_t>((value + threshold) >> 16);
  }
};

}  // namespace footpoint
