#include "transport/tracer_range.hpp"

namespace footpoint {

Interval extremes_of(const ExactSums<Summarise>& sums) {
  return {from_ordered_key(~sums.maximum(Summarise::lowest)),
          from_ordered_key(sums.maximum(Summarise::highest))};
}

Interval range_of(const Expression& expression, const Geometry& grid) {
  const auto along = [&](int axis) -> Interval {
    return {grid.centre(axis, -0.5), grid.centre(axis, grid.cells[axis] - 0.5)};
  };
  return range_over(expression.program(), {along(0), along(1), along(2), {0, HUGE_VAL}});
}

Range physical_range(const TracerSpec& tracer, const Geometry& grid, const Ledger& ledger,
                     const Interval& source) {
  if (tracer.unbounded) return {};
  Range range{ledger.initial_minimum, ledger.initial_maximum};
  const auto include = [&](const Interval& values) {
    range = {lesser(range.low, values.low), greater(range.high, values.high)};
  };
  if (grid.has(Face::open) && tracer.inflow) include(range_of(*tracer.inflow, grid));
  if (tracer.decay > 0 || tracer.settling != 0 || tracer.density) include({0, 0});

  if (source.low < 0 || (tracer.density && range.low < 0)) range.low = -HUGE_VAL;
  if (source.high > 0 || (tracer.density && range.high > 0)) range.high = HUGE_VAL;
  return range;
}

}  // namespace footpoint
