#pragma once

#include "domain/fault_monitor.hpp"
#include "domain/norms.hpp"
#include "domain/obstacles.hpp"
#include "simulation/problem.hpp"
#include "transport/transport.hpp"
#include "velocity/device_velocity.hpp"

namespace footpoint {

/// A problem's state on one backend. Every method but the accessors is collective.
class Simulation {
 public:
  /// `deck` may differ from the problem's own in its tracers and precision, and must outlive this.
  static std::unique_ptr<Simulation> create(const Problem& problem, const Deck& deck,
                                            Plugin& plugin);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  void set_initial_state();

  /// The next step towards `target`; see StepPlanner::next.
  Step plan(Clock& clock, double target);

  /// Takes the step that follows `clock`. The device may still be at work on return.
  void advance(const Clock& clock, const Step& step, StepHooks* hooks = nullptr);
  /// Takes every step of the deck, and returns the final clock.
  Clock run_to_end(StepHooks* hooks = nullptr);

  /// Waits for the device, and throws if a step has met a value that is not finite. Call it at
  /// least every FaultMonitor::most_steps_unchecked steps.
  void check() { faults_.check(); }

  /// This rank's cells. Solid cells are 0, or NaN if `blank_solids`.
  void read(int tracer, const HostField& values, bool blank_solids = false);
  HostField read(int tracer);
  /// A component of the velocity in physical time, with NaN in solids.
  void read_velocity(int axis, const Clock& clock, const HostField& values);
  void write(int tracer, const HostField& values);
  /// What a kernel writes to a dense buffer.
  void derive(const std::function<Kernel(void* buffer)>& kernel, const HostField& values);
  /// The tracers, with their ghost cells filled.
  const Fields& tracers_with_ghosts();

  /// The distance of a tracer from an expression.
  Norms error(int tracer, const Expression& exact, double time);

  Transport& transport() { return transport_; }
  const Domain& domain() const { return domain_; }
  Solids solids() const { return obstacles_.solids(); }
  /// Of the last step.
  const FlowCharacter& flow() const { return velocity_.character(); }

 private:
  Simulation(const Problem& problem, const Deck& deck, Plugin& plugin);
  void load(const FieldSpec& spec, const Fields& field);

  const Problem& problem_;
  const Deck& deck_;
  std::unique_ptr<Backend> backend_;
  Domain domain_;

  HaloExchange halo_;
  FaultMonitor faults_;
  Obstacles obstacles_;
  Transport transport_;
  DeviceVelocity velocity_;
};

}  // namespace footpoint
