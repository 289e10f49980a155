#pragma once

#include "flow/flow.hpp"

namespace footpoint {

struct FlowSummary {
  double energy = 0;      ///< the mean of |u|² / 2 over the fluid
  double enstrophy = 0;   ///< likewise of |ω|² / 2
  double divergence = 0;  ///< as the tolerance measures it
  /// The largest component, and changes from one cell to the next.
  double speed = 0;
  double velocity_jump = 0;
  double pressure_jump = 0;
};

/// What is reported of a solved flow, the same on any number of ranks. Every method is collective.
class FlowReport {
 public:
  FlowReport(const Domain& domain, const Deck& deck, const Flow& flow, double fluid_cells);

  FlowSummary summarise();
  /// The kernel that writes a quantity to a dense buffer.
  PackFlow packing(FlowQuantity quantity, void* buffer);

 private:
  const Domain& domain_;
  const Flow& flow_;
  double fluid_cells_;
  bool has_outflow_ = false;
  Reductions reductions_;
  ExactSums<SurveyFlow> survey_;
  ExactSums<Summarise> pressure_;
};

}  // namespace footpoint
