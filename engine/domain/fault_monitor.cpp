#include "domain/fault_monitor.hpp"

#include <algorithm>
#include <format>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {

FaultMonitor::FaultMonitor(const Domain& domain, const Geometry& velocity_grid,
                           std::vector<std::string> tracer_names)
    : domain_(domain),
      velocity_grid_(velocity_grid),
      tracer_names_(std::move(tracer_names)),
      slot_(Buffer::holding(domain.backend, std::span(&FaultSink::none, 1))) {}

FaultSink FaultMonitor::sink(std::int64_t step) {
  if (!first_step_) first_step_ = step;
  const std::int64_t since = std::clamp<std::int64_t>(step - *first_step_, 0, most_steps_unchecked);
  return {slot_.data<std::uint64_t>(), static_cast<std::uint64_t>(since), domain_.block};
}

void FaultMonitor::check() {
  std::uint64_t key = 0;
  domain_.backend.download(&key, slot_.data(), sizeof(key));
  key = domain_.ranks.reduced(key, MPI_MIN);
  if (key != FaultSink::none) throw SharedError(exit_failure, describe(key));
  first_step_.reset();
}

std::string FaultMonitor::describe(std::uint64_t key) const {
  const auto take = [&](int bits) {
    return static_cast<std::int64_t>(std::exchange(key, key >> bits) & ((1ULL << bits) - 1));
  };
  const std::int64_t cell = take(FaultSink::cell_bits);
  const std::int64_t subject = take(FaultSink::subject_bits);
  const std::int64_t step = first_step_.value_or(0) + take(FaultSink::step_bits);

  std::string what;
  if (subject >= FaultSink::tracer_not_finite) {
    what = std::format("tracer '{}' is not finite",
                       tracer_names_.at(subject - FaultSink::tracer_not_finite));
  } else {
    what = std::format(
        "velocity {} {}", component_names[subject % 3],
        subject < FaultSink::velocity_too_fast ? "is not finite" : "is too fast for the step");
  }
  const Geometry& grid = subject >= FaultSink::tracer_not_finite ? domain_.grid() : velocity_grid_;
  return std::format("{} at step {}, in {}", what, step,
                     grid.describe(grid.box().cell_numbered(cell)));
}

}  // namespace footpoint
