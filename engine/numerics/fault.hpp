#pragma once

#include "numerics/grid.hpp"

namespace footpoint {

/// Where kernels report a value that must stop the run. The smallest key wins, so the report is
/// the earliest step, then the first subject, then the first cell, whatever the decomposition.
struct FaultSink {
  static constexpr int cell_bits = 40;
  static constexpr int subject_bits = 14;
  static constexpr int step_bits = 9;
  static constexpr std::uint64_t none = ~std::uint64_t{0};

  /// Subjects. Add the axis to the first two and the tracer's number to the last.
  static constexpr int velocity_not_finite = 0;
  static constexpr int velocity_too_fast = 3;
  static constexpr int tracer_not_finite = 6;

  std::uint64_t* slot = nullptr;  ///< if null, the caller checks the values itself
  std::uint64_t step = 0;         ///< counted from the last time that the slot was read
  Block block;

  template <class Device>
  FOOTPOINT_INLINE void report(const Device& device, int subject, const Index3& cell) const {
    if (slot == nullptr) return;
    const std::uint64_t heading = step << subject_bits | static_cast<std::uint64_t>(subject);
    const std::int64_t number = block.grid.box().number_of(block.global_cell(cell));
    device.atomic_min(slot, heading << cell_bits | static_cast<std::uint64_t>(number));
  }
};

}  // namespace footpoint
