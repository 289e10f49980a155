#include "flow/flow_report.hpp"

namespace footpoint {

FlowReport::FlowReport(const Domain& domain, const Deck& deck, const Flow& flow, double fluid_cells)
    : domain_(domain),
      flow_(flow),
      fluid_cells_(fluid_cells),
      reductions_(domain, 1),
      survey_(reductions_),
      pressure_(reductions_) {
  for (int face = 0; face < 2 * domain.grid().dimensions; ++face)
    has_outflow_ |= deck.flow.value().faces[face / 2][face % 2].kind == FlowFace::outflow;
}

FlowSummary FlowReport::summarise() {
  survey_.run({flow_.fields(), flow_.boundaries().projected_cells()}, domain_.layout.interior());
  const double finest = domain_.grid().finest_spacing();
  const double speed = survey_.largest(SurveyFlow::speed);
  return {survey_.sum(SurveyFlow::squares) / (2 * fluid_cells_),
          survey_.sum(SurveyFlow::spins) / (2 * fluid_cells_ * finest * finest),
          speed > 0 ? survey_.largest(SurveyFlow::divergence) / speed : 0,
          speed,
          survey_.largest(SurveyFlow::velocity_jump),
          survey_.largest(SurveyFlow::pressure_jump)};
}

PackFlow FlowReport::packing(FlowQuantity quantity, void* buffer) {
  const FlowFields fields = flow_.fields();
  // Only an outflow fixes the constant in the pressure. Elsewhere its mean is made 0.
  const bool floats = quantity == FlowQuantity::pressure && !has_outflow_;
  const auto mean = [&](const Fields& field) {
    pressure_.run({field, fields.solids}, domain_.layout.interior());
    return pressure_.sum(0) / fluid_cells_;
  };
  const double zero = floats ? mean(fields.pressure) : 0;
  return {fields, quantity, domain_.grid().finest_spacing(),
          floats ? zero + mean(fields.pressure_change) / 2 : 0, buffer};
}

}  // namespace footpoint
