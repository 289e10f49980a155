#include "transport/transport.hpp"

#include <algorithm>
#include <ranges>

#include "transport/tracer_range.hpp"

namespace footpoint {
namespace {

template <class Test>
int count_tracers(const Deck& deck, const Test& test) {
  return static_cast<int>(std::ranges::count_if(deck.tracers, test));
}

int tracer_count(const Deck& deck) { return static_cast<int>(deck.tracers.size()); }

int residual_count(const Deck& deck) {
  return deck.corrects_mass() ? tracer_count(deck) * (deck.scheme.clips() ? 2 : 1) : 0;
}

Ledger ledger_from(const TracerSummary& start) {
  return {start.mass, start.minimum, start.maximum, start.mass};
}

bool diffuses(const Deck& deck) {
  return count_tracers(deck, [](const TracerSpec& tracer) { return tracer.diffuses(); }) > 0;
}

}  // namespace

Transport::Transport(const Domain& domain, const Deck& deck, HaloExchange& halo,
                     const Solids& solids)
    : domain_(domain),
      deck_(deck),
      halo_(halo),
      solids_(solids),
      current_(domain, tracer_count(deck)),
      next_(domain, std::max(1, tracer_count(deck))),
      residuals_(domain, residual_count(deck)),
      diffusion_(domain, halo, solids, diffuses(deck)),
      reductions_(domain, 3 * deck.tracers.size()),
      device_ranges_(domain.backend, deck.tracers.size() * sizeof(Range)) {
  for (const TracerSpec& tracer : deck.tracers) {
    inflow_code_.push_back(
        Buffer::holding<Instruction>(domain.backend, tracer.inflow.value_or(Expression()).code()));
    sources_.emplace_back(reductions_, halo, solids, tracer.source);
    keepers_.emplace_back(reductions_, deck, tracer, solids);
    summaries_.emplace_back(reductions_);
  }
}

int Transport::field_count(const Deck& deck) {
  return std::max(1, 2 * tracer_count(deck)) + residual_count(deck) + (diffuses(deck) ? 1 : 0) +
         count_tracers(deck, [](const TracerSpec& tracer) { return !tracer.source.is_zero(); });
}

Index3 Transport::halo_for(const Vec3<double>& reach, const Deck& deck) {
  // Wider than the slack that WriteVelocity allows, with room for rounding.
  constexpr double margin = 1.002;
  // A walk among solids, or a path from a face, looks one cell further than linear does.
  // MeasureFlow looks two cells in all.
  const int stencil = std::max(deck.scheme.points / 2, deck.has_solids() || deck.flow ? 2 : 1);
  Index3 halo;
  for (int axis = 0; axis < deck.grid.dimensions; ++axis) {
    halo[axis] = std::max(2, static_cast<int>(reach[axis] * margin) + stencil);
  }
  return halo;
}

void Transport::open_ledgers() {
  std::vector<Ledger> ledgers;
  for (const TracerSummary& start : summarise()) ledgers.push_back(ledger_from(start));
  restore_ledgers(ledgers);
}

void Transport::reopen_ledger(int tracer) {
  auto ledgers =
      keepers_ | std::views::transform(&MassKeeper::ledger) | std::ranges::to<std::vector>();
  ledgers[tracer] = ledger_from(summarise()[tracer]);
  restore_ledgers(ledgers);
}

void Transport::restore_ledgers(const std::vector<Ledger>& ledgers) {
  ranges_.clear();
  for (int n = 0; n < count(); ++n) {
    keepers_[n].ledger = ledgers.at(n);
    ranges_.push_back(
        physical_range(deck_.tracers[n], domain_.grid(), ledgers[n], sources_[n].range()));
  }
  if (count() > 0)
    domain_.backend.upload(device_ranges_.data(), ranges_.data(), ranges_.size() * sizeof(Range));
}

void Transport::advance(const Step& step, const FlowCharacter& flow, const FaultSink& faults,
                        StepHooks* hooks) {
  if (count() == 0) return;
  diffuse(step.dt / 2);
  for (int n = 0; n < count(); ++n) {
    if (!deck_.tracers[n].density) continue;
    domain_.backend.launch(React{.tracer = tracers_to_change().slice(n),
                                 .solids = solids_,
                                 .dt = step.dt,
                                 .divergence = flow.divergence_field,
                                 .faults = faults},
                           domain_.layout.interior());
  }
  if (domain_.grid().has(Face::open) && deck_.has_density()) halo_.fill(flow.divergence_field);
  HaloExchange::Request ghosts = ghosts_for(step, flow, faults);
  const bool overlaps = hooks == nullptr && deck_.run.overlap;
  if (overlaps) ghosts.work = [&](const Box& cells) { advect(cells, step, flow, faults); };
  if (hooks != nullptr) ghosts.depth = domain_.layout.halo;
  halo_.fill(tracers(), ghosts);
  if (hooks != nullptr && hooks->before_advection(tracers(), step)) {
    ghosts.first_axis = 0;
    halo_.fill(tracers(), ghosts);
  }
  if (!overlaps) advect(domain_.layout.interior(), step, flow, faults);
  std::swap(current_, next_);
  rows_wrapped_ = wrap_depth() > 0;
  if (hooks != nullptr) hooks->after_advection(tracers_to_change(), step);

  // The sums of all tracers travel together, so the ranks meet once.
  for (int n = 0; n < count(); ++n) {
    react(n, step, flow, faults);
    keepers_[n].measure(scratch().slice(n), depth_for(step), tracers().slice(n), residuals(n, flow),
                        ranges_[n], motion(n, step), flow);
  }
  reductions_.finish();
  for (int n = 0; n < count(); ++n) {
    keepers_[n].settle(tracers().slice(n), residuals(n, flow), ranges_[n],
                       step.dt * sources_[n].integral(), step.dt, flow);
  }
  diffuse(step.dt / 2);
}

Index3 Transport::depth_for(const Step& step) const {
  Vec3<double> reach;
  for (int axis = 0; axis < 3; ++axis) reach[axis] = lesser(longest_move, step.move(axis));
  Index3 depth = halo_for(reach, deck_);
  for (int axis = 0; axis < 3; ++axis)
    depth[axis] = std::min(depth[axis], domain_.layout.halo[axis]);
  if (deck_.layered() && step.settling[2] == 0) depth[2] = 0;
  return depth;
}

int Transport::wrap_depth() const {
  return deck_.scheme.points == 2 && !deck_.has_solids() && !deck_.corrects_mass()
             ? halo_.wrap_depth()
             : 0;
}

Motion Transport::motion(int tracer, const Step& step) const {
  const Grid& grid = domain_.grid();
  return {step.travel(),
          deck_.tracers[tracer].settling * step.dt / grid.spacing[grid.dimensions - 1],
          deck_.refinement(), step.fullest};
}

void Transport::for_each_drift(int tracer, const Step& step, const Box& box,
                               const std::function<void(const Motion&, const Box&)>& use) const {
  const int last = domain_.grid().dimensions - 1;
  const Axis& axis = domain_.grid().axes[last];
  const Motion nominal = motion(tracer, step);
  if (nominal.drift == 0 || axis.nodes.empty()) return use(nominal, box);
  for (int layer = box.lower[last]; layer < box.upper[last]; ++layer) {
    const int index = domain_.block.first[last] + layer;
    Motion own = nominal;
    const double farthest = step.settling[last] * step.dt;
    own.drift = clamped(axis.smooth_index_of(axis.at(index) + nominal.drift * axis.step) - index,
                        -farthest, farthest);
    use(own, box.with_range(last, layer, layer + 1));
  }
}

Residuals Transport::residuals(int tracer, const FlowCharacter& flow) const {
  Residuals needed;
  if (keepers_[tracer].rule(flow) != MassRule::none)
    needed.slack = residuals_.fields().slice(tracer);
  if (keepers_[tracer].needs_clipped(flow))
    needed.clipped = residuals_.fields().slice(count() + tracer);
  return needed;
}

void Transport::diffuse(double dt) {
  for (int n = 0; n < count(); ++n) {
    const TracerSpec& spec = deck_.tracers[n];
    if (!spec.diffuses()) continue;
    diffusion_.apply(tracers_to_change().slice(n), scaled(spec.diffusivity, {dt, dt, dt}),
                     ranges_[n], scratch().slice(0));
  }
}

HaloExchange::Request Transport::ghosts_for(const Step& step, const FlowCharacter& flow,
                                            const FaultSink& faults) const {
  constexpr double longest_approach = 4 * longest_move;  // in cells, at the top speed
  const double longest_delay = longest_approach * step.dt / step.cfl();
  const auto fill_inflow = [&, longest_delay](int axis, const Box& slots) {
    const Grid& grid = domain_.grid();
    const bool flows_in =
        step.speed[axis] > 0 && std::ranges::contains(grid.faces[axis], Face::open);
    for (int n = 0; n < count(); ++n) {
      const TracerSpec& spec = deck_.tracers[n];
      const double settling = -motion(n, step).drift / step.dt;
      if (!flows_in && (settling == 0 || axis != grid.dimensions - 1)) continue;
      const Program inflow{inflow_code_[n].data<Instruction>(),
                           spec.inflow ? spec.inflow->program().length : 0};
      domain_.backend.launch(
          FillInflow{tracers().slice(n), axis, inflow, step.speed, settling, step.start,
                     longest_delay, step.dt, spec.decay,
                     spec.density ? flow.divergence_field : Fields{}, faults,
                     domain_.tables.rulers(), domain_.metrics, deck_.refinement()},
          slots);
    }
  };
  return {depth_for(step), rows_wrapped_ ? 1 : 0, fill_inflow};
}

void Transport::advect(const Box& cells, const Step& step, const FlowCharacter& flow,
                       const FaultSink& faults) {
  const auto alike = [&](int a, int b) {
    return deck_.tracers[a].settling == deck_.tracers[b].settling &&
           residuals(a, flow).slack.data == residuals(b, flow).slack.data &&
           residuals(a, flow).clipped.data == residuals(b, flow).clipped.data;
  };
  for (int first = 0, end = 0; first < count(); first = end) {
    while (end < count() && alike(first, end)) ++end;
    for_each_drift(first, step, cells, [&](const Motion& motion, const Box& box) {
      const Advect kernel{tracers().slice(first, end - first),
                          scratch().slice(first, end - first),
                          residuals(first, flow),
                          motion,
                          deck_.scheme,
                          device_ranges_.data<Range>() + first,
                          faults,
                          wrap_depth(),
                          deck_.layered() && motion.drift == 0 ? 2 : domain_.grid().dimensions};
      domain_.backend.launch(kernel, box);
      if (deck_.has_solids()) domain_.backend.launch(AdvectNearSolids{kernel, solids_}, box);
    });
  }
}

void Transport::react(int tracer, const Step& step, const FlowCharacter& flow,
                      const FaultSink& faults) {
  const TracerSpec& spec = deck_.tracers[tracer];
  Source& source = sources_[tracer];
  source.update(step.start + step.dt / 2);
  if (!spec.density && spec.source.is_zero() && spec.decay == 0) return;
  React kernel{tracers_to_change().slice(tracer),
               residuals(tracer, flow),
               source.field(),
               solids_,
               {},
               step.dt,
               spec.decay * step.dt,
               spec.density ? flow.divergence_field : Fields{},
               faults};
  if (source.reach().count() > 0) {
    for_each_drift(tracer, step, source.reach(), [&](const Motion& motion, const Box& box) {
      kernel.motion = motion;
      domain_.backend.launch(kernel, box);
    });
  }
  kernel.source = {};
  domain_.layout.interior().for_each_around(source.reach(), [&](const Box& box) {
    if (spec.density) {
      domain_.backend.launch(kernel, box);
    } else if (spec.decay > 0) {
      domain_.backend.launch(Decay{kernel.tracer, kernel.residuals, std::exp(-kernel.decay)}, box);
    }
  });
}

std::vector<TracerSummary> Transport::summarise() {
  for (int n = 0; n < count(); ++n)
    summaries_[n].start({tracers().slice(n), solids_, domain_.metrics}, domain_.layout.interior());
  reductions_.finish();
  std::vector<TracerSummary> results;
  results.reserve(summaries_.size());
  for (const ExactSums<Summarise>& sums : summaries_) {
    const auto [lowest, highest] = extremes_of(sums);
    results.push_back({sums.sum(0) * domain_.grid().cell_volume(), lowest, highest});
  }
  return results;
}

}  // namespace footpoint
