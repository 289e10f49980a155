#include "transport/source.hpp"

namespace footpoint {

Source::Source(const Domain& domain, const Expression& expression)
    : domain_(domain),
      unsteady_(expression.uses(time_variable)),
      storage_(domain, expression.is_zero() ? 0 : 1),
      formula_(domain, {expression}),
      sums_(domain) {}

double Source::update(double time, HaloExchange& halo, const Solids& solids) {
  if (field().data == nullptr) return 0;
  if (!integral_ || unsteady_) {
    formula_.evaluate(time, field());
    halo.fill(field());
    sums_.run({field(), solids}, domain_.layout.interior());
    integral_ = sums_.sum(0) * domain_.grid().cell_volume();
  }
  return *integral_;
}

}  // namespace footpoint
