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
      current_(spec.is_zero()) {}

void Source::update(double time) {
  if (current_) return;
  current_ = !spec_.expression.uses(time_variable);
  if (!spec_.stored) formula_.evaluate(time, field());
  halo_.fill(field());
  sums_.start({field(), solids_, domain_.metrics}, domain_.layout.interior());
}

Interval Source::range() {
  if (!spec_.stored) return range_of(spec_.expression, domain_.grid());
  update(0);
  reductions_.finish();
  return {from_ordered_key(~sums_.maximum(Summarise::lowest)),
          from_ordered_key(sums_.maximum(Summarise::highest))};
}

}  // namespace footpoint
