#pragma once

#include "deck/expression.hpp"
#include "velocity/interval.hpp"

namespace footpoint {

/// The largest magnitude of a field over the cell centres and a span of time.
struct Peak {
  double bound = 0;  ///< no value exceeds it; infinite if the value at `cell` is not finite
  Index3 cell;       ///< where the largest value was seen, and when
  double time = 0;
  double doubt = 1;  ///< the bound over that value
};

/// The peak of each component, in tracer cells per unit time, at a cell of the velocity.
using Peaks = std::array<Peak, 3>;

inline Peaks higher_of(Peaks peaks, const Peaks& others) {
  for (int axis = 0; axis < 3; ++axis) {
    if (others[axis].bound > peaks[axis].bound) peaks[axis] = others[axis];
  }
  return peaks;
}

struct PeakEffort {
  double tolerance;     ///< the search ends once the bound is within this fraction of a value seen
  std::int64_t splits;  ///< or after this many splits, if the bound is of the right size
};

/// Bounds an expression by branch and bound with interval arithmetic. Unlike sampling, this cannot
/// miss a pulse between two times, and every rank gets the same answer with no communication.
/// `hint` is a cell that is likely to be near the peak. With an `axis`, each value is divided by
/// its cell's relative width along it.
Peak find_peak(const Expression& expression, const Geometry& grid, const Interval& times,
               const PeakEffort& effort, const Index3& hint = {}, int axis = -1);

/// How far the mean of an expression over `times` is from its value at their middle, at one cell.
double midpoint_excess(const Expression& expression, const Geometry& grid, const Index3& cell,
                       const Interval& times);

}  // namespace footpoint
