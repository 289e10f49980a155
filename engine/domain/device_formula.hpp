#pragma once

#include "deck/expression.hpp"
#include "domain/domain.hpp"

namespace footpoint {

/// An expression made ready for kernels on one block.
class DeviceFormula {
 public:
  DeviceFormula(const Domain& domain, const Expression& expression);

  /// Brings the tables to `time`. The result serves launches up to the next call.
  const Formula& at(double time);

  /// Sets the cells of `field` to the expression at `time`.
  void evaluate(double time, const Fields& field);

 private:
  const Domain& domain_;
  bool unsteady_;
  std::optional<double> tabulated_time_;
  Buffer code_;
  Buffer recipes_;
  Buffer tables_;
  Box entries_;
  Formula formula_;
};

}  // namespace footpoint
