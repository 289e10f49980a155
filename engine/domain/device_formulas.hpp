#pragma once

#include "deck/expression.hpp"
#include "domain/domain.hpp"

namespace footpoint {

/// Expressions made ready for kernels on one block.
class DeviceFormulas {
 public:
  DeviceFormulas(const Domain& domain, const std::vector<Expression>& expressions);

  /// Brings the tables to `time`. The results serve launches up to the next call.
  const std::vector<Formula>& at(double time);

  /// Sets the cells of `field` to the first expression at `time`.
  void evaluate(double time, const Fields& field);

 private:
  const Domain& domain_;
  bool unsteady_ = false;
  std::optional<double> tabulated_time_;
  Buffer code_;
  Buffer recipes_;
  Buffer tables_;
  Box entries_;
  std::vector<Formula> formulas_;
};

}  // namespace footpoint
