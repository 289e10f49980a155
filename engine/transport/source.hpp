#pragma once

#include "domain/device_formulas.hpp"
#include "domain/exact_sums.hpp"
#include "domain/halo_exchange.hpp"

namespace footpoint {

/// A tracer's source term, as a field.
class Source {
 public:
  Source(const Domain& domain, const Expression& expression);

  /// Has no data if the expression is 0.
  const Fields& field() const { return storage_.fields(); }

  /// Collective. Brings the field to `time`, and returns its integral over the fluid.
  double update(double time, HaloExchange& halo, const Solids& solids);

 private:
  const Domain& domain_;
  bool unsteady_;
  FieldStorage storage_;
  DeviceFormulas formula_;
  ExactSums<Summarise> sums_;
  std::optional<double> integral_;
};

}  // namespace footpoint
