#include "simulation/flow_validation.hpp"

namespace footpoint {
namespace {

double nearness(const FlowValidation::Finding& finding) {
  const auto& [found, allowed] = finding;
  return found.max == 0
             ? 0
             : std::max({found.l1 / allowed.l1, found.l2 / allowed.l2, found.max / allowed.max});
}

}  // namespace

FlowValidation::FlowValidation(Simulation& tested, Simulation& reference, const Deck& deck,
                               const Arithmetic& arithmetic)
    : tested_(tested), reference_(reference), deck_(deck), arithmetic_(arithmetic) {}

HostField FlowValidation::widened(int field) const {
  HostField wide = reference_.domain().host_field();
  tested_.read(field).visit([&](const auto& values) { wide.assign(values); });
  return wide;
}

/// The reference has twice the tracers, so its scratch has room for these beside the upload.
Fields FlowValidation::copy_tracers() const {
  const int count = tested_.transport().tracers().count;
  const Fields& scratch = reference_.transport().scratch();
  for (int n = 0; n < count; ++n)
    reference_.domain().upload(widened(n), scratch, scratch.slice(count + n));
  return scratch.slice(count, count);
}

void FlowValidation::take_step(const Clock& clock, const Step& step, StepHooks* hooks) {
  const int tracers = tested_.transport().tracers().count;
  const int offset = reference_.transport().tracers().count - tracers;
  const auto fields = static_cast<int>(stored_fields(deck_).size());
  for (int n = tracers; n < fields; ++n) reference_.write(n + offset, widened(n));
  reference_.flow().resume(tested_.flow().state(), clock.time, copy_tracers());
  const FlowSummary before = reference_.flow_report().summarise();

  tested_.advance(clock, step);
  reference_.carry(clock, step, hooks);
  reference_.solve(clock, step, copy_tracers(), tested_.flow().state().iterations);

  NormSum difference;
  for (int n = tracers; n < tracers + deck_.grid.dimensions; ++n)
    difference.add_difference(tested_.read(n), reference_.read(n + offset));
  const Finding finding{difference.norms_over(tested_.domain().ranks),
                        tolerance(step, before, reference_.flow_report().summarise())};
  if (nearness(finding) >= nearness(worst_)) worst_ = finding;
}

/// As AddErrorBound, with the largest speed and jump for the maximum, and their root mean squares
/// for the other norms. What pressure and viscosity add counts as a speed, as it may cancel out.
Norms FlowValidation::tolerance(const Step& step, const FlowSummary& before,
                                const FlowSummary& after) const {
  const double rounding = 4 * AddErrorBound::roundings * arithmetic_.rounding;
  const double finest = deck_.grid.finest_spacing();
  const double speed = std::max(before.speed, after.speed);
  const double push = std::max(before.pressure_jump, after.pressure_jump) * step.dt / finest;
  const double jump = std::max(before.velocity_jump, after.velocity_jump);
  const double stiffness =
      4 * deck_.grid.dimensions * deck_.flow.value().viscosity * step.dt / (finest * finest);
  const auto error = [&](double slope, int axes) {
    const double shear = speed > 0 ? slope / speed : 0;
    const double stray =
        step.cfl() * (arithmetic_.velocity_level + rounding + arithmetic_.velocity_weight * shear);
    return rounding * (speed + push + std::sqrt(stiffness) * jump) + axes * stray * slope;
  };
  const double usual_jump = finest * std::sqrt(2 * std::max(before.enstrophy, after.enstrophy));
  const double usual = error(std::min(jump, usual_jump + push), 1);
  return {usual, usual, error(jump, deck_.grid.dimensions)};
}

}  // namespace footpoint
