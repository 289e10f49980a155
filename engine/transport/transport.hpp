#pragma once

#include "deck/deck.hpp"
#include "domain/halo_exchange.hpp"
#include "transport/step_planner.hpp"

namespace footpoint {

struct TracerSummary {
  double mass = 0;  ///< the integral over the domain
  double minimum = 0;
  double maximum = 0;
};

/// The tracers, and their advection:  ∂q/∂t + u · ∇q = 0.
class Transport {
 public:
  Transport(const Domain& domain, const Deck& deck, HaloExchange& halo);

  const Fields& tracers() const { return current_.fields(); }
  const Fields& tracers_to_change() {
    rows_wrapped_ = false;
    return tracers();
  }
  /// As many fields again, free for any use between steps.
  const Fields& scratch() const { return next_.fields(); }

  /// Collective. The backend must hold the velocity of `step`.
  void fill_ghosts(const Step& step, const FaultSink& faults);
  void advect(const Step& step, const FaultSink& faults);

  /// Collective, and the same to the last bit on any number of ranks.
  TracerSummary summarise(int tracer);

  /// The ghost cells needed where no point moves farther than `reach`.
  static Index3 halo_for(const Vec3<double>& reach, const Deck& deck);

 private:
  const Domain& domain_;
  const Deck& deck_;
  HaloExchange& halo_;
  FieldStorage current_;
  FieldStorage next_;
  std::vector<Buffer> inflow_code_;
  std::vector<FixedPoint> mass_formats_;
  Buffer tally_;
  bool rows_wrapped_ = false;  ///< whether the x ghosts are up to date
};

}  // namespace footpoint
