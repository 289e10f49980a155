#include "transport/mass_keeper.hpp"

#include <format>

namespace footpoint {

MassKeeper::MassKeeper(Reductions& reductions, const Deck& deck, const TracerSpec& tracer,
                       const Solids& solids)
    : domain_(reductions.domain()),
      deck_(deck),
      spec_(tracer),
      solids_(solids),
      flux_sums_(reductions),
      weights_(reductions) {}

MassRule MassKeeper::rule(const FlowCharacter& flow) const {
  if (spec_.conserve == Conserve::never) return MassRule::none;

  if (spec_.conserve == Conserve::always ||
      (!lands_on_solids() && (spec_.density || flow.solenoidal()))) {
    return MassRule::conserve;
  }
  return deck_.scheme.clips() ? MassRule::undo_limiter : MassRule::none;
}

std::string MassKeeper::describe(const FlowCharacter& flow) const {
  if (spec_.conserve == Conserve::never) return "is not corrected, as conserve = false";
  std::string reason = std::format("|div u| / |grad u| is {:.2g} against a threshold of {}",
                                   flow.divergence, FlowCharacter::divergence_threshold);
  if (deck_.flow) reason = "the flow is incompressible";
  if (flow.crosses_solids) reason = "the flow runs into solids";
  if (spec_.density) reason = "it is a density";
  if (lands_on_solids()) reason = "it settles on solids";
  if (spec_.conserve == Conserve::always) reason = "conserve = true";
  if (rule(flow) != MassRule::conserve) return "is free to change, as " + reason;
  return std::format("is conserved{}, as {}",
                     may_leave(flow) ? " but for what crosses outer faces" : "", reason);
}

bool MassKeeper::needs_clipped(const FlowCharacter& flow) const {
  const MassRule applies = rule(flow);
  return deck_.scheme.clips() &&
         (applies == MassRule::undo_limiter || (applies == MassRule::conserve && may_leave(flow)));
}

bool MassKeeper::lands_on_solids() const { return spec_.settling != 0 && deck_.has_solids(); }

bool MassKeeper::passes_walls(const FlowCharacter& flow) const {
  return flow.crosses_walls && spec_.conserve == Conserve::automatic && !spec_.density;
}

bool MassKeeper::may_leave(const FlowCharacter& flow) const {
  const Grid& grid = domain_.grid();
  return grid.has(Face::open) || (spec_.settling != 0 && !grid.periodic(grid.dimensions - 1)) ||
         passes_walls(flow);
}

void MassKeeper::measure(const Fields& before, const Index3& depth, const Fields& after,
                         const Residuals& residuals, const Range& range, const Motion& motion,
                         const FlowCharacter& flow) {
  if (spec_.unbounded) return;
  if (may_leave(flow)) {
    const SumFaceFlux kernel{before, solids_, domain_.block,     domain_.metrics,
                             motion, depth,   passes_walls(flow)};
    flux_sums_.start(kernel, kernel.box());
  }
  if (is_weighed())
    weights_.start({after, residuals, range, domain_.metrics}, domain_.layout.interior());
}

void MassKeeper::settle(const Fields& tracer, const Residuals& residuals, const Range& range,
                        double supply, double dt, const FlowCharacter& flow) {
  if (spec_.unbounded) return;
  const double volume = domain_.grid().cell_volume();
  const double flux = may_leave(flow) ? flux_sums_.sum(SumFaceFlux::net) * volume : 0;
  // The estimate follows the faces' normals, not the paths, so it only fences the target in.
  const double doubt = may_leave(flow) ? flux_sums_.sum(SumFaceFlux::gross) * volume / 2 : 0;

  // dM/dt = (supply + flux) / dt - k M
  const double decay = spec_.decay * dt;
  const double lost = -std::expm1(-decay);
  const double gain = supply + flux;
  const double decayed = ledger.target * lost + (decay == 0 ? 0 : gain * (1 - lost / decay));
  const double expected = ledger.target + gain - decayed;
  ledger.source += supply;
  ledger.open += flux;
  ledger.decay -= decayed;
  if (!is_weighed()) return;

  const double mass = weights_.sum(Weigh::mass) * volume;
  ledger.target = mass + weights_.rough_sum(Weigh::clipped) * volume;
  if (rule(flow) == MassRule::conserve) {
    ledger.target = clamped(ledger.target, expected - doubt, expected + doubt);
    ledger.open += ledger.target - expected;
  }
  // What rounding would swallow stays owed, since the target does not forget it.
  const double negligible = domain_.precision == Precision::float32 ? 1e-8 : 1e-15;
  if (std::fabs(ledger.target - mass) > negligible * std::fabs(mass)) {
    correct(tracer, residuals, range, ledger.target - mass);
  }
}

void MassKeeper::correct(const Fields& tracer, const Residuals& residuals, const Range& range,
                         double deficit) {
  constexpr double largest_share = 0.5;
  const double volume = domain_.grid().cell_volume();
  const auto total = [&](int position) { return weights_.rough_sum(position) * volume; };
  const double slack_up = (total(Weigh::gross_slack) + total(Weigh::net_slack)) / 2;
  const double slack_down = (total(Weigh::gross_slack) - total(Weigh::net_slack)) / 2;
  const auto take = [&](double capacity) {
    const double taken = clamped(deficit, -largest_share * capacity, largest_share * capacity);
    deficit -= taken;
    ledger.correction += taken;
    return capacity == 0 ? 0 : taken / capacity;
  };
  // First where it sharpens the field: mass that the limiter made at a foot is taken back there.
  CorrectMass kernel{tracer, residuals.slack, range};
  if (deficit > 0) kernel.up_share = take(slack_up);
  kernel.down_share = take(slack_down);
  if (kernel.up_share == 0) kernel.up_share = take(slack_up);
  kernel.room_share = take(total(Weigh::room));
  domain_.backend.launch(kernel, domain_.layout.interior());
}

}  // namespace footpoint
