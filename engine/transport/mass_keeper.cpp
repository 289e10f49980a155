#include "transport/mass_keeper.hpp"

#include <fmt/core.h>

namespace footpoint {

MassKeeper::MassKeeper(const Domain& domain, const Deck& deck, const TracerSpec& tracer,
                       const Solids& solids)
    : domain_(domain),
      deck_(deck),
      spec_(tracer),
      solids_(solids),
      flux_sums_(domain),
      weights_(domain) {}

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
  std::string reason = fmt::format("|div u| / |grad u| is {:.2g} against a threshold of {}",
                                   flow.divergence, FlowCharacter::divergence_threshold);
  if (flow.crosses_solids) reason = "the flow runs into solids";
  if (spec_.density) reason = "it is a density";
  if (lands_on_solids()) reason = "it settles on solids";
  if (spec_.conserve == Conserve::always) reason = "conserve = true";
  if (rule(flow) != MassRule::conserve) return "is free to change, as " + reason;
  return fmt::format("is conserved{}, as {}",
                     may_leave(flow) ? " but for what crosses outer faces" : "", reason);
}

bool MassKeeper::needs_clipped(const FlowCharacter& flow) const {
  const MassRule applies = rule(flow);
  return deck_.scheme.clips() &&
         (applies == MassRule::undo_limiter || (applies == MassRule::conserve && may_leave(flow)));
}

bool MassKeeper::lands_on_solids() const { return spec_.settling != 0 && deck_.solid; }

bool MassKeeper::passes_walls(const FlowCharacter& flow) const {
  return flow.crosses_walls && spec_.conserve == Conserve::automatic && !spec_.density;
}

bool MassKeeper::may_leave(const FlowCharacter& flow) const {
  const Grid& grid = domain_.grid();
  return grid.has(Face::open) || (spec_.settling != 0 && !grid.periodic(grid.dimensions - 1)) ||
         passes_walls(flow);
}

void MassKeeper::measure_flux(const Fields& tracer, const Motion& motion,
                              const FlowCharacter& flow) {
  flux_ = flux_doubt_ = 0;
  if (!may_leave(flow)) return;

  const SumFaceFlux kernel{tracer, solids_, domain_.block, motion, passes_walls(flow)};
  flux_sums_.run(kernel, kernel.box());
  const double volume = domain_.grid().cell_volume();
  flux_ = flux_sums_.sum(SumFaceFlux::net) * volume;
  // The estimate follows the faces' normals, not the paths, so it only fences the target in.
  flux_doubt_ = flux_sums_.sum(SumFaceFlux::gross) * volume / 2;
}

void MassKeeper::settle(const Fields& tracer, const Residuals& residuals, const Range& range,
                        double supply, double dt, const FlowCharacter& flow) {
  // dM/dt = (supply + flux) / dt - k M
  const double decay = spec_.decay * dt;
  const double lost = -std::expm1(-decay);
  const double gain = supply + flux_;
  const double decayed = ledger.target * lost + (decay == 0 ? 0 : gain * (1 - lost / decay));
  const double expected = ledger.target + gain - decayed;
  ledger.source += supply;
  ledger.open += flux_;
  ledger.decay -= decayed;
  if (spec_.conserve == Conserve::never && decay == 0) return;

  const MassRule applies = rule(flow);
  const double volume = domain_.grid().cell_volume();
  weights_.run({tracer, residuals, range}, domain_.layout.interior());
  const double mass = weights_.sum(Weigh::mass) * volume;
  ledger.target = mass + weights_.rough_sum(Weigh::clipped) * volume;
  if (applies == MassRule::conserve) {
    ledger.target = clamped(ledger.target, expected - flux_doubt_, expected + flux_doubt_);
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
  const auto take = [&](int position) {
    const double capacity = weights_.rough_sum(position) * volume;
    const double taken = clamped(deficit, -largest_share * capacity, largest_share * capacity);
    deficit -= taken;
    ledger.correction += taken;
    return capacity == 0 ? 0 : taken / capacity;
  };
  // First where it sharpens the field: mass that the limiter made at a foot is taken back there.
  CorrectMass kernel{tracer, residuals.slack, range};
  if (deficit > 0) kernel.up_share = take(Weigh::slack_up);
  kernel.down_share = take(Weigh::slack_down);
  if (kernel.up_share == 0) kernel.up_share = take(Weigh::slack_up);
  kernel.room_share = take(Weigh::room);
  domain_.backend.launch(kernel, domain_.layout.interior());
}

}  // namespace footpoint
