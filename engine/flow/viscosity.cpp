#include "flow/viscosity.hpp"

#include <format>

#include "support/errors.hpp"

namespace footpoint {

double Viscosity::least_implicit_share(const Grid& grid, double spread) {
  constexpr double damping = 40;
  double width = HUGE_VAL;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.cells[axis] > 1) width = std::min(width, grid.cells[axis] * grid.spacing[axis]);
  }
  return 1 - 0.5 / (1 + damping * spread / (width * width));
}

Viscosity::Viscosity(const Domain& domain, const FlowSpec& spec, const Solids& solids, double dt,
                     double implicit_share)
    : domain_(domain), kernel_{.solids = solids} {
  constexpr double stiffest = 1e9;
  const Grid& grid = domain.grid();
  double span = 0;  // the eigenvalues lie from 1 to 1 + span
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const double spread = spec.viscosity * dt / (grid.spacing[axis] * grid.spacing[axis]);
    kernel_.spread[axis] = implicit_share * spread;
    explicit_spread_[axis] = (1 - implicit_share) * spread;
    span += 4 * kernel_.spread[axis];
  }
  if (span == 0) return;
  if (span > stiffest) {
    throw SharedError(
        exit_failure,
        std::format(
            "4 viscosity · dt / spacing², summed over the axes, is {:.3g}, and the limit is {:g}; "
            "check its units, or set a shorter dt",
            span, stiffest));
  }
  kernel_.step = 2 / (2 + span);
  contraction_ = span / (2 + span);
  // The error is relative to the change that viscosity makes, which grows with the span.
  const double reduction = (1 + span) / (10 * spec.tolerance);
  iterations_ = std::max(
      1, static_cast<int>(std::ceil(std::acosh(reduction) / std::acosh(1 / contraction_))));
}

void Viscosity::solve(const Fields& given, const Fields& to, const Fields& scratch, int component,
                      const FlowBoundaries& boundaries, double time) const {
  RelaxViscous kernel = kernel_;
  kernel.axis = component;
  kernel.given = kernel.newer = kernel.older = given;
  for (int done = 0; done < iterations_; ++done) {
    boundaries.fill(kernel.newer, component, {.time = time, .depth = 1});
    kernel.to = (iterations_ - done) % 2 == 1 ? to : scratch;
    domain_.backend.launch(kernel, domain_.layout.interior());
    kernel.older = std::exchange(kernel.newer, kernel.to);
    kernel.momentum =
        1 / (1 - contraction_ * contraction_ * (done == 0 ? 0.5 : kernel.momentum / 4));
  }
}

}  // namespace footpoint
