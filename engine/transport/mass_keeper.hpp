#pragma once

#include "deck/deck.hpp"
#include "domain/exact_sums.hpp"
#include "velocity/flow_character.hpp"

namespace footpoint {

/// A tracer's accounts since the start of the run. Masses are integrals over the domain.
struct Ledger {
  double initial_mass = 0;
  double initial_minimum = 0;
  double initial_maximum = 0;
  double target = 0;  ///< the mass that the tracer should have now
  double source = 0;
  double decay = 0;  ///< a loss, so negative for a positive tracer
  double open = 0;   ///< net, in through the outer faces
  double correction = 0;

  /// What is left to explain `mass`: the change from divergence and from interpolation error.
  double advection(double mass) const {
    return mass - initial_mass - source - decay - open - correction;
  }
};

enum class MassRule : std::uint8_t {
  none,
  undo_limiter,  ///< the mass is what unlimited interpolation gives
  conserve       ///< it changes only by sources, decay and outer faces
};

/// Keeps one tracer's ledger, and corrects its mass after each advection.
class MassKeeper {
 public:
  MassKeeper(Reductions& reductions, const Deck& deck, const TracerSpec& tracer,
             const Solids& solids);

  MassRule rule(const FlowCharacter& flow) const;
  /// Whether the correction depends on how much the limiter took away.
  bool needs_clipped(const FlowCharacter& flow) const;
  /// For the log.
  std::string describe(const FlowCharacter& flow) const;

  /// Starts the sums that `settle` needs. `before` is the tracer as the advection read it, with
  /// ghost cells filled to `depth`, and `after` is what the advection, sources and decay made of
  /// it.
  void measure(const Fields& before, const Index3& depth, const Fields& after,
               const Residuals& residuals, const Range& range, const Motion& motion,
               const FlowCharacter& flow);

  /// Once those sums are finished. `supply` is the integral of the source times dt.
  void settle(const Fields& tracer, const Residuals& residuals, const Range& range, double supply,
              double dt, const FlowCharacter& flow);

  Ledger ledger;

 private:
  bool is_weighed() const { return spec_.conserve != Conserve::never || spec_.decay > 0; }
  bool lands_on_solids() const;
  bool passes_walls(const FlowCharacter& flow) const;
  bool may_leave(const FlowCharacter& flow) const;
  void correct(const Fields& tracer, const Residuals& residuals, const Range& range,
               double deficit);

  const Domain& domain_;
  const Deck& deck_;
  const TracerSpec& spec_;
  Solids solids_;
  ExactSums<SumFaceFlux> flux_sums_;
  ExactSums<Weigh> weights_;
};

}  // namespace footpoint
