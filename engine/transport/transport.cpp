#include "transport/transport.hpp"

namespace footpoint {

Transport::Transport(const Domain& domain, const Deck& deck, HaloExchange& halo)
    : domain_(domain),
      deck_(deck),
      halo_(halo),
      current_(domain, static_cast<int>(deck.tracers.size())),
      next_(domain, static_cast<int>(deck.tracers.size())),
      mass_formats_(deck.tracers.size()),
      tally_(domain.backend, sizeof(Summarise::Result)) {
  for (const TracerSpec& tracer : deck.tracers) {
    inflow_code_.push_back(Buffer::holding<Instruction>(domain.backend, tracer.inflow.code()));
  }
}

Index3 Transport::halo_for(const Vec3<double>& reach, const Deck& deck) {
  // Wider than the slack that WriteVelocity allows, with room for rounding.
  constexpr double margin = 1.002;
  Index3 halo;
  for (int axis = 0; axis < deck.grid.dimensions; ++axis) {
    halo[axis] = static_cast<int>(reach[axis] * margin) + deck.scheme.points / 2;
  }
  return halo;
}

void Transport::fill_ghosts(const Step& step, const FaultSink& faults) {
  constexpr double longest_approach = 4 * longest_move;  // in cells, at the top speed
  const double longest_delay = longest_approach * step.dt / step.cfl();
  const auto fill_inflow = [&](int axis, const Box& slots) {
    for (int n = 0; n < tracers().count; ++n) {
      const Program inflow{inflow_code_[n].data<Instruction>(),
                           deck_.tracers[n].inflow.program().length};
      domain_.backend.launch(FillInflow{tracers().slice(n), axis, inflow, step.speed, step.start,
                                        longest_delay, faults},
                             slots);
    }
  };
  halo_.fill(tracers(), fill_inflow, rows_wrapped_ ? 1 : 0);
}

void Transport::advect(const Step& step, const FaultSink& faults) {
  domain_.backend.launch(
      Advect{tracers(), scratch(), step.travel(), deck_.scheme, faults, halo_.wrap_depth()},
      domain_.layout.interior());
  std::swap(current_, next_);
  rows_wrapped_ = halo_.wrap_depth() > 0;
}

TracerSummary Transport::summarise(int tracer) {
  // The sum's format follows from the field's range. The last one usually still fits.
  for (FixedPoint& format = mass_formats_[tracer];;) {
    const auto tally =
        domain_.total(Summarise{tracers().slice(tracer), format, tally_.data<Summarise::Result>()});
    const TracerSummary summary{format.value(tally.sum) * domain_.grid().cell_volume(),
                                from_ordered_key(~tally.maximum[1]),
                                from_ordered_key(tally.maximum[0])};
    const FixedPoint fitting = FixedPoint::for_sum(greater(-summary.minimum, summary.maximum),
                                                   domain_.grid().box().count());
    if (std::exchange(format, fitting) == fitting) return summary;
  }
}

}  // namespace footpoint
