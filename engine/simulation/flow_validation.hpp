#pragma once

#include "simulation/simulation.hpp"

namespace footpoint {

/// Compares a solved flow with the reference's. Flows may be chaotic, so that no bound would hold
/// for long: the reference takes each step from the tested state, with the same forces and
/// iterations, and the step that comes nearest to its tolerance is reported. All is collective.
class FlowValidation {
 public:
  struct Finding {
    Norms found;
    Norms allowed;
  };

  FlowValidation(Simulation& tested, Simulation& reference, const Deck& deck,
                 const Arithmetic& arithmetic);

  /// `hooks` are for the reference's tracers.
  void take_step(const Clock& clock, const Step& step, StepHooks* hooks);

  /// Of the steps since the last call.
  Finding worst() { return std::exchange(worst_, {}); }

 private:
  HostField widened(int field) const;
  Fields copy_tracers() const;
  Norms tolerance(const Step& step, const FlowSummary& before, const FlowSummary& after) const;

  Simulation& tested_;
  Simulation& reference_;
  const Deck& deck_;
  Arithmetic arithmetic_;

  Finding worst_;
};

}  // namespace footpoint
