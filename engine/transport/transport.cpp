#include "transport/transport.hpp"

#include <algorithm>

#include "transport/tracer_range.hpp"

namespace footpoint {
namespace {

template <class Test>
int count_tracers(const Deck& deck, const Test& test) {
  return static_cast<int>(std::count_if(deck.tracers.begin(), deck.tracers.end(), test));
}

int tracer_count(const Deck& deck) { return static_cast<int>(deck.tracers.size()); }

int residual_count(const Deck& deck) {
  return deck.corrects_mass() ? tracer_count(deck) * (deck.scheme.clips() ? 2 : 1) : 0;
}

bool diffuses(const Deck& deck) {
  return count_tracers(deck, [](const TracerSpec& tracer) { return tracer.diffusivity > 0; }) > 0;
}

}  // namespace

Transport::Transport(const Domain& domain, const Deck& deck, HaloExchange& halo,
                     const Solids& solids)
    : domain_(domain),
      deck_(deck),
      halo_(halo),
      solids_(solids),
      current_(domain, tracer_count(deck)),
      next_(domain, tracer_count(deck)),
      residuals_(domain, residual_count(deck)),
      diffusion_(domain, halo, solids, diffuses(deck)),
      device_ranges_(domain.backend, deck.tracers.size() * sizeof(Range)) {
  for (const TracerSpec& tracer : deck.tracers) {
    inflow_code_.push_back(Buffer::holding<Instruction>(domain.backend, tracer.inflow.code()));
    sources_.emplace_back(domain, tracer.source);
    keepers_.emplace_back(domain, deck, tracer, solids);
    summaries_.emplace_back(domain);
  }
}

int Transport::field_count(const Deck& deck) {
  return 2 * tracer_count(deck) + residual_count(deck) + (diffuses(deck) ? 1 : 0) +
         count_tracers(deck, [](const TracerSpec& tracer) { return !tracer.source.is_zero(); });
}

Index3 Transport::halo_for(const Vec3<double>& reach, const Deck& deck) {
  // Wider than the slack that WriteVelocity allows, with room for rounding.
  constexpr double margin = 1.002;
  // A walk among solids looks one cell further than linear does, and MeasureFlow two cells in all.
  const int stencil = std::max(deck.scheme.points / 2, deck.solid ? 2 : 1);
  Index3 halo;
  for (int axis = 0; axis < deck.grid.dimensions; ++axis) {
    halo[axis] = std::max(2, static_cast<int>(reach[axis] * margin) + stencil);
  }
  return halo;
}

void Transport::open_ledgers() {
  std::vector<Ledger> ledgers;
  for (int n = 0; n < count(); ++n) {
    const TracerSummary start = summarise(n);
    ledgers.push_back({start.mass, start.minimum, start.maximum, start.mass});
  }
  restore_ledgers(ledgers);
}

void Transport::restore_ledgers(const std::vector<Ledger>& ledgers) {
  ranges_.clear();
  for (int n = 0; n < count(); ++n) {
    keepers_[n].ledger = ledgers.at(n);
    ranges_.push_back(physical_range(deck_.tracers[n], domain_.grid(), ledgers[n]));
  }
  domain_.backend.upload(device_ranges_.data(), ranges_.data(), ranges_.size() * sizeof(Range));
}

void Transport::advance(const Step& step, const FlowCharacter& flow, const FaultSink& faults,
                        StepHooks* hooks) {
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
  fill_ghosts(step, flow, faults);
  if (hooks != nullptr && hooks->before_advection(tracers_to_change(), step))
    fill_ghosts(step, flow, faults);
  for (int n = 0; n < count(); ++n) {
    if (!deck_.tracers[n].unbounded)
      keepers_[n].measure_flux(tracers().slice(n), motion(n, step), flow);
  }
  advect(step, flow, faults);
  if (hooks != nullptr) hooks->after_advection(tracers_to_change(), step);
  for (int n = 0; n < count(); ++n) react(n, step, flow, faults);
  diffuse(step.dt / 2);
}

Motion Transport::motion(int tracer, const Step& step) const {
  const Grid& grid = domain_.grid();
  return {step.travel(),
          deck_.tracers[tracer].settling * step.dt / grid.spacing[grid.dimensions - 1]};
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
    const double spread = deck_.tracers[n].diffusivity * dt;
    if (spread > 0)
      diffusion_.apply(tracers_to_change().slice(n), spread, ranges_[n], scratch().slice(0));
  }
}

void Transport::fill_ghosts(const Step& step, const FlowCharacter& flow, const FaultSink& faults) {
  constexpr double longest_approach = 4 * longest_move;  // in cells, at the top speed
  const double longest_delay = longest_approach * step.dt / step.cfl();
  const Grid& grid = domain_.grid();
  if (grid.has(Face::open) && deck_.has_density()) halo_.fill(flow.divergence_field);
  const auto fill_inflow = [&](int axis, const Box& slots) {
    const bool open = grid.faces[axis][0] == Face::open || grid.faces[axis][1] == Face::open;
    for (int n = 0; n < count(); ++n) {
      const TracerSpec& spec = deck_.tracers[n];
      const double settling = -motion(n, step).drift / step.dt;
      if (!open && (settling == 0 || axis != grid.dimensions - 1)) continue;
      const Program inflow{inflow_code_[n].data<Instruction>(), spec.inflow.program().length};
      domain_.backend.launch(FillInflow{tracers().slice(n), axis, inflow, step.speed, settling,
                                        step.start, longest_delay, step.dt, spec.decay,
                                        spec.density ? flow.divergence_field : Fields{}, faults},
                             slots);
    }
  };
  halo_.fill(tracers(), fill_inflow, rows_wrapped_ ? 1 : 0);
}

void Transport::advect(const Step& step, const FlowCharacter& flow, const FaultSink& faults) {
  const bool wraps = deck_.scheme.points == 2 && !deck_.solid && !deck_.corrects_mass();
  const int wrap_depth = wraps ? halo_.wrap_depth() : 0;
  const auto alike = [&](int a, int b) {
    return deck_.tracers[a].settling == deck_.tracers[b].settling &&
           residuals(a, flow).slack.data == residuals(b, flow).slack.data &&
           residuals(a, flow).clipped.data == residuals(b, flow).clipped.data;
  };
  for (int first = 0, end = 0; first < count(); first = end) {
    while (end < count() && alike(first, end)) ++end;
    const Advect kernel{tracers().slice(first, end - first),
                        scratch().slice(first, end - first),
                        residuals(first, flow),
                        motion(first, step),
                        deck_.scheme,
                        device_ranges_.data<Range>() + first,
                        faults,
                        wrap_depth};
    domain_.backend.launch(kernel, domain_.layout.interior());
    if (deck_.solid)
      domain_.backend.launch(AdvectNearSolids{kernel, solids_}, domain_.layout.interior());
  }
  std::swap(current_, next_);
  rows_wrapped_ = wrap_depth > 0;
}

void Transport::react(int tracer, const Step& step, const FlowCharacter& flow,
                      const FaultSink& faults) {
  const TracerSpec& spec = deck_.tracers[tracer];
  Source& source = sources_[tracer];
  const double supply = step.dt * source.update(step.start + step.dt / 2, halo_, solids_);
  if (spec.density || !spec.source.is_zero()) {
    domain_.backend.launch(
        React{tracers_to_change().slice(tracer), residuals(tracer, flow), source.field(), solids_,
              motion(tracer, step), step.dt, spec.decay * step.dt,
              spec.density ? flow.divergence_field : Fields{}, faults},
        domain_.layout.interior());
  } else if (spec.decay > 0) {
    domain_.backend.launch(Decay{tracers_to_change().slice(tracer), residuals(tracer, flow),
                                 std::exp(-spec.decay * step.dt)},
                           domain_.layout.interior());
  }
  keepers_[tracer].settle(tracers().slice(tracer), residuals(tracer, flow), ranges_[tracer], supply,
                          step.dt, flow);
}

TracerSummary Transport::summarise(int tracer) {
  ExactSums<Summarise>& sums = summaries_[tracer];
  sums.run({tracers().slice(tracer), solids_}, domain_.layout.interior());
  return {sums.sum(0) * domain_.grid().cell_volume(),
          from_ordered_key(~sums.maximum(Summarise::lowest)),
          from_ordered_key(sums.maximum(Summarise::highest))};
}

}  // namespace footpoint
