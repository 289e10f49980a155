#include "flow/projection.hpp"

#include <format>

#include "support/errors.hpp"

namespace footpoint {

Projection::Projection(Reductions& reductions, const Deck& deck, const Solids& solids)
    : domain_(reductions.domain()),
      spec_(deck.flow.value()),
      solids_(solids),
      multigrid_(domain_, deck, spare_fields),
      potential_(multigrid_.finest().spare(0)),
      direction_(multigrid_.finest().spare(1)),
      start_(reductions),
      dot_(reductions),
      descent_(reductions) {}

const Fields& Projection::measure(const Fields& velocity) {
  const Fields& residual = multigrid_.finest().given;
  start_.run({residual, velocity, domain_.grid().cells_per_finest()}, domain_.layout.interior());
  return residual;
}

int Projection::solve(const std::string& when, std::optional<int> iterations) {
  Level& level = multigrid_.finest();
  const Box cells = domain_.layout.interior();
  const double speed = start_.largest(Diverge::speed);
  double left = start_.largest(Diverge::residual);
  if (!is_finite(left)) {
    throw SharedError(
        exit_failure,
        std::format("the flow is not finite {}; check flow.initial, flow.force and flow.boundary",
                    when));
  }
  // The pressure's change is found to 1% however small, as far as rounding lets it matter. That
  // keeps the order in time when steps are short.
  const double rounding = domain_.precision == Precision::float32 ? 5e-7 : 1e-14;
  const double target = std::min(spec_.tolerance * speed, std::max(0.01 * left, rounding * speed));

  double likely_term = left * left * (1 << 8);
  double alignment = 0;
  int done = 0;
  for (; iterations ? done < *iterations && left > 0 : left > target; ++done) {
    multigrid_.cycle();
    dot_.run({level.given, level.solution}, cells, likely_term);
    likely_term = dot_.largest(0);
    const double last_alignment = std::exchange(alignment, dot_.sum(0));
    if (done == 0) {
      std::swap(direction_, level.solution);
    } else {
      level.launch(Combine{.to = direction_,
                           .first = level.solution,
                           .weight = alignment / last_alignment,
                           .second = direction_});
    }
    level.fill(direction_);
    dot_.run({direction_, {}, level.laplacian()}, cells, likely_term);
    const double before = left;
    descent_.run({potential_, level.given, direction_, level.laplacian(), alignment / dot_.sum(0),
                  done == 0},
                 cells);
    left = descent_.largest(0);
    if (is_finite(left) && (left <= target || done + 1 < spec_.max_iterations)) continue;
    throw SharedError(
        exit_failure,
        std::format(
            "the pressure did not converge {}: after {} iterations the divergence is {:.2g}, "
            "and flow.tolerance is {:g}. All fluid that flows in needs a way out; if it has "
            "one, raise flow.max_iterations",
            when, done + 1, (is_finite(left) ? left : before) / speed, spec_.tolerance));
  }
  return done;
}

int Projection::remove_divergence(const Fields& velocity, const std::string& when,
                                  std::optional<int> iterations) {
  const int done = solve(when, iterations);
  if (done == 0) return 0;
  Level& level = multigrid_.finest();
  level.fill(potential_);
  for (int axis = 0; axis < velocity.count; ++axis) {
    level.launch(SubtractGradient{.to = velocity.slice(axis),
                                  .potential = potential_,
                                  .solids = solids_,
                                  .axis = axis,
                                  .per_cell = domain_.grid().cells_per_finest()[axis]});
  }
  return done;
}

}  // namespace footpoint
