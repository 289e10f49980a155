#pragma once

#include <string>
#include <vector>

#include "domain/domain.hpp"

namespace footpoint {

/// Collects the faults that kernels report, without making each step wait for the device.
class FaultMonitor {
 public:
  /// `check` must be called at least once in this many steps.
  static constexpr std::int64_t most_steps_unchecked = (1 << FaultSink::step_bits) - 2;

  FaultMonitor(const Domain& domain, const Geometry& velocity_grid,
               std::vector<std::string> tracer_names);

  /// For the kernels of the step that leads to state `step`; 0 is the initial state.
  FaultSink sink(std::int64_t step);

  /// Collective. Throws on every rank if any kernel has reported.
  void check();

 private:
  std::string describe(std::uint64_t key) const;

  const Domain& domain_;
  const Geometry& velocity_grid_;
  std::vector<std::string> tracer_names_;
  Buffer slot_;
  std::optional<std::int64_t> first_step_;
};

}  // namespace footpoint
