#pragma once

#include "domain/fault_monitor.hpp"
#include "domain/norms.hpp"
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

  /// May change the tracers once their ghost cells and the velocity are ready for a substep.
  using Observer = std::function<void(const Domain&, const Fields& tracers, const Step& substep)>;

  /// Takes the step that follows `clock`. The device may still be at work on return.
  void advance(const Clock& clock, const Step& step, const Observer& observer = {});

  /// Waits for the device, and throws if a step has met a value that is not finite. Call it at
  /// least every FaultMonitor::most_steps_unchecked steps.
  void check() { faults_.check(); }

  /// This rank's cells, valid until the next `read`, `write` or `error`.
  const HostField& read(int tracer);
  void write(int tracer, const std::function<void(HostField&)>& fill);

  TracerSummary summarise(int tracer) { return transport_.summarise(tracer); }
  /// The distance of a tracer from an expression.
  Norms error(int tracer, const Expression& exact, double time);

 private:
  Simulation(const Problem& problem, const Deck& deck, Plugin& plugin);

  const Problem& problem_;
  const Deck& deck_;
  std::unique_ptr<Backend> backend_;
  Domain domain_;
  HostField host_;
  HaloExchange halo_;
  FaultMonitor faults_;
  Transport transport_;
  DeviceVelocity velocity_;
};

}  // namespace footpoint
