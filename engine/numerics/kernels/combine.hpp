#pragma once

#include "numerics/assignment.hpp"

namespace footpoint {

/// to = constant + first + weight · second. A field with no data counts as 0.
struct Combine : Assignment<Combine, Reads::its_target> {
  Fields to;
  double constant = 0;
  Fields first;
  double weight = 1;
  Fields second;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    auto sum = static_cast<Real>(constant);
    if (first.data != nullptr) sum += first.get<Real>(cell);
    if (second.data == nullptr) return sum;
    return multiply_add(static_cast<Real>(weight), second.get<Real>(cell), sum);
  }
};

}  // namespace footpoint
