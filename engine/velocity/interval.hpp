#pragma once

#include <array>

#include "numerics/program.hpp"

namespace footpoint {

/// A range that holds every value of an expression over a region, NaN apart.
struct Interval {
  double low = 0;
  double high = 0;

  double magnitude() const { return greater(std::fabs(low), std::fabs(high)); }
  bool contains(double value) const { return low <= value && value <= high; }
};

/// Interval arithmetic for run_program.
Interval apply(Op op, const Interval* operand);

/// The range of a program, given those of x, y, z and t.
Interval range_over(const Program& program, const std::array<Interval, 4>& variables);

}  // namespace footpoint
