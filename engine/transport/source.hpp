#pragma once

#include "deck/deck.hpp"
#include "domain/device_formulas.hpp"
#include "domain/exact_sums.hpp"
#include "domain/halo_exchange.hpp"
#include "velocity/interval.hpp"

namespace footpoint {

/// A tracer's source term, as a field.
class Source {
 public:
  Source(Reductions& reductions, HaloExchange& halo, const Solids& solids, const FieldSpec& spec);

  /// Has no data if the source is 0. One from a file must be put here before the first update.
  const Fields& field() const { return storage_.fields(); }

  /// Collective. Brings the field to `time`, and starts its sum.
  void update(double time);
  /// Over the fluid, once that sum is finished.
  double integral() const { return sums_.sum(0) * domain_.grid().cell_volume(); }

  /// The cells of this block whose paths can meet it. Most sources are small, and summing one along
  /// a path is dear.
  const Box& reach() const { return reach_; }

  /// Collective. Its values over the whole domain and all time to come.
  Interval range();

 private:
  void find_reach();

  const Domain& domain_;
  Reductions& reductions_;
  HaloExchange& halo_;
  Solids solids_;
  const FieldSpec& spec_;
  FieldStorage storage_;
  DeviceFormulas formula_;
  ExactSums<Summarise> sums_;
  bool current_;
  Box reach_;
};

}  // namespace footpoint
