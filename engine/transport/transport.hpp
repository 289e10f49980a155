#pragma once

#include <deque>

#include "transport/diffusion.hpp"
#include "transport/mass_keeper.hpp"
#include "transport/source.hpp"
#include "transport/step_planner.hpp"

namespace footpoint {

/// Lets a caller change the tracers within a step.
class StepHooks {
 public:
  virtual ~StepHooks() = default;
  /// The ghost cells are filled, and will be filled again if this returns true.
  virtual bool before_advection(const Fields& tracers, const Step& step) = 0;
  virtual void after_advection(const Fields& /*tracers*/, const Step& /*step*/) {}
};

/// The tracers, and one step of each:
///   ∂q/∂t + (u - settling) · ∇q = S - k q + κ ∇²q,   less q div u for a density.
/// Diffusion takes half a step before and after the rest, which keeps the second order.
/// Every method but the accessors is collective.
class Transport {
 public:
  Transport(const Domain& domain, const Deck& deck, HaloExchange& halo, const Solids& solids);

  const Fields& tracers() const { return current_.fields(); }
  const Fields& tracers_to_change() {
    rows_wrapped_ = false;
    return tracers();
  }
  /// As many fields again, and at least one, free for any use between steps.
  const Fields& scratch() const { return next_.fields(); }
  const Fields& source(int tracer) const { return sources_[tracer].field(); }
  const MassKeeper& keeper(int tracer) const { return keepers_[tracer]; }

  /// Call one of these before the first step.
  void open_ledgers();
  void restore_ledgers(const std::vector<Ledger>& ledgers);

  /// For a tracer whose values have been replaced.
  void reopen_ledger(int tracer);

  /// The backend must hold the velocity of `step`.
  void advance(const Step& step, const FlowCharacter& flow, const FaultSink& faults,
               StepHooks* hooks);

  /// The same to the last bit on any number of ranks.
  std::vector<TracerSummary> summarise();

  /// The ghost cells needed where no point moves farther than `reach`.
  static Index3 halo_for(const Vec3<double>& reach, const Deck& deck);
  /// The number of fields that it allocates.
  static int field_count(const Deck& deck);

 private:
  int count() const { return tracers().count; }
  Motion motion(int tracer, const Step& step) const;
  /// Calls `use(motion, cells)` for parts of `box` that each settle by one number of cells.
  void for_each_drift(int tracer, const Step& step, const Box& box,
                      const std::function<void(const Motion&, const Box&)>& use) const;
  Residuals residuals(int tracer, const FlowCharacter& flow) const;
  void diffuse(double dt);
  HaloExchange::Request ghosts_for(const Step& step, const FlowCharacter& flow,
                                   const FaultSink& faults) const;
  Index3 depth_for(const Step& step) const;
  int wrap_depth() const;
  void advect(const Box& cells, const Step& step, const FlowCharacter& flow,
              const FaultSink& faults);
  void react(int tracer, const Step& step, const FlowCharacter& flow, const FaultSink& faults);

  const Domain& domain_;
  const Deck& deck_;
  HaloExchange& halo_;
  Solids solids_;
  FieldStorage current_;
  FieldStorage next_;
  FieldStorage residuals_;
  Diffusion diffusion_;
  Reductions reductions_;
  std::vector<Buffer> inflow_code_;
  std::deque<Source> sources_;
  std::deque<MassKeeper> keepers_;
  std::vector<ExactSums<Summarise>> summaries_;
  std::vector<Range> ranges_;
  Buffer device_ranges_;
  bool rows_wrapped_ = false;  ///< whether the x ghosts are up to date
};

}  // namespace footpoint
