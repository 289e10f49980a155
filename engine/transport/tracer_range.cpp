#include "transport/tracer_range.hpp"

#include "velocity/interval.hpp"

namespace footpoint {
namespace {

/// Over the whole domain and all time to come, so that the end of the run has no bearing.
Interval range_of(const Expression& expression, const Grid& grid) {
  const auto along = [&](int axis) -> Interval {
    return {grid.centre(axis, -0.5), grid.centre(axis, grid.cells[axis] - 0.5)};
  };
  return range_over(expression.program(), {along(0), along(1), along(2), {0, HUGE_VAL}});
}

}  // namespace

Range physical_range(const TracerSpec& tracer, const Grid& grid, const Ledger& ledger) {
  if (tracer.unbounded) return {};
  Range range{ledger.initial_minimum, ledger.initial_maximum};
  const auto include = [&](const Interval& values) {
    range = {lesser(range.low, values.low), greater(range.high, values.high)};
  };
  if (grid.has(Face::open)) include(range_of(tracer.inflow, grid));
  if (tracer.decay > 0 || tracer.settling != 0 || tracer.density) include({0, 0});
  const Interval source = range_of(tracer.source, grid);
  if (source.low < 0 || (tracer.density && range.low < 0)) range.low = -HUGE_VAL;
  if (source.high > 0 || (tracer.density && range.high > 0)) range.high = HUGE_VAL;
  return range;
}

}  // namespace footpoint
