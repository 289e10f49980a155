#include "transport/source.hpp"

#include "transport/tracer_range.hpp"

namespace footpoint {

Source::Source(Reductions& reductions, HaloExchange& halo, const Solids& solids,
               const FieldSpec& spec)
    : domain_(reductions.domain()),
      reductions_(reductions),
      halo_(halo),
      solids_(solids),
      spec_(spec),
      storage_(domain_, spec.is_zero() ? 0 : 1),
      formula_(domain_, {spec.expression}),
      sums_(reductions),
      current_(spec.is_zero()),
      reach_(spec.is_zero() ? Box{} : domain_.layout.interior()) {}

void Source::update(double time) {
  if (current_) return;
  current_ = !spec_.expression.uses(time_variable);
  if (!spec_.stored) formula_.evaluate(time, field());
  halo_.fill(field());
  if (current_) find_reach();
  sums_.start({field(), solids_, domain_.metrics}, domain_.layout.interior());
}

void Source::find_reach() {
  ExactSums<FindSupport> support(reductions_);
  support.run({field(), domain_.block}, domain_.layout.interior());
  const Block& block = domain_.block;
  for (int axis = 0; axis < 3; ++axis) {
    const int cells = block.grid.cells[axis];
    const int halo = domain_.layout.halo[axis];
    const int from = cells - static_cast<int>(support.maximum(FindSupport::start + axis)) - halo;
    const int to = static_cast<int>(support.maximum(FindSupport::end + axis)) + halo;
    if (block.grid.periodic(axis) && (from < 0 || to > cells)) continue;
    const int lower = clamped(from - block.first[axis], 0, block.cells[axis]);
    reach_ =
        reach_.with_range(axis, lower, clamped(to - block.first[axis], lower, block.cells[axis]));
  }
}

Interval Source::range() {
  if (!spec_.stored) return range_of(spec_.expression, domain_.grid());
  update(0);
  reductions_.finish();
  return extremes_of(sums_);
}

}  // namespace footpoint
