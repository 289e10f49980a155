#pragma once

#include "domain/fault_monitor.hpp"
#include "domain/norms.hpp"
#include "domain/obstacles.hpp"
#include "flow/flow_report.hpp"
#include "simulation/problem.hpp"
#include "transport/transport.hpp"
#include "velocity/device_velocity.hpp"

namespace footpoint {

inline int fields_sent_together(const Deck& deck) {
  return std::max(static_cast<int>(deck.tracers.size()),
                  deck.flow || deck.is_hosted ? deck.grid.dimensions : 0);
}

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

  /// For a hosted deck: the velocity of the next step. `is_written` says that the backend holds it
  /// already, as fractions of that step's speed.
  void lend(const VelocitySource& velocity, bool is_written) {
    lent_ = velocity;
    lent_is_written_ = is_written;
  }

  /// Takes the step that follows `clock`. The device may still be at work on return.
  void advance(const Clock& clock, const Step& step, StepHooks* hooks = nullptr);
  /// The two halves of that for a solved flow, whose steps have no substeps. The second may take
  /// its tracers and its iterations from another simulation.
  void carry(const Clock& clock, const Step& step, StepHooks* hooks = nullptr);
  void solve(const Clock& clock, const Step& step, const Fields& tracers,
             std::optional<int> iterations = {});
  /// Takes every step of the deck, and returns the final clock.
  Clock run_to_end(StepHooks* hooks = nullptr);

  /// Waits for the device, and throws if a step has met a value that is not finite. Call it at
  /// least every FaultMonitor::most_steps_unchecked steps.
  void check() { faults_.check(); }

  /// This rank's cells of one of the deck's `stored_fields`. Solid cells are 0, or NaN if
  /// `blank_solids`.
  void read(int field, const HostField& values, bool blank_solids = false);
  HostField read(int field);
  /// A component of the velocity in physical time, with NaN in solids.
  void read_velocity(int axis, const Clock& clock, const HostField& values);
  void write(int field, const HostField& values);
  /// Gives a tracer new values, from which its range and its mass start afresh.
  void replace(int tracer, const Fields& values);
  /// What a kernel writes to a dense buffer.
  void derive(const std::function<Kernel(void* buffer)>& kernel, const HostField& values);
  /// The tracers, with their ghost cells filled.
  const Fields& tracers_with_ghosts();

  /// The distance of a tracer from an expression.
  Norms error(int tracer, const Expression& exact, double time);

  Transport& transport() { return transport_; }
  const Domain& domain() const { return domain_; }
  DeviceVelocity& velocity() { return velocity_; }
  HaloExchange& halo() { return halo_; }
  Solids solids() const { return obstacles_.solids(); }
  /// These two only if the deck has a flow.
  Flow& flow() { return flow_.value(); }
  FlowReport& flow_report() { return flow_report_.value(); }
  /// Of the last step's velocity.
  const FlowCharacter& character() const { return velocity_.character(); }

 private:
  Simulation(const Problem& problem, const Deck& deck, Plugin& plugin);
  void load(const FieldSpec& spec, const Fields& field);
  double count_fluid_cells();
  void start_flow();
  void write_velocity(const Clock& clock, const Step& step, std::int64_t substep);

  const Problem& problem_;
  const Deck& deck_;
  std::unique_ptr<Backend> backend_;
  Domain domain_;

  HaloExchange halo_;
  FaultMonitor faults_;
  Obstacles obstacles_;
  Transport transport_;
  DeviceVelocity velocity_;
  std::optional<VelocitySource> lent_;
  bool lent_is_written_ = false;
  std::optional<Flow> flow_;
  std::optional<FlowReport> flow_report_;
};

}  // namespace footpoint
