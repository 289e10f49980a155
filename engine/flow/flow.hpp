#pragma once

#include "domain/device_formulas.hpp"
#include "flow/pace.hpp"
#include "flow/projection.hpp"
#include "flow/viscosity.hpp"

namespace footpoint {

/// Incompressible Navier-Stokes on a staggered grid,
///   Du/Dt = -∇p + ν ∇²u + f,   div u = 0,
/// by the trapezoidal rule along the paths: half of the acceleration acts where fluid departs and
/// half where it arrives. The projection is incremental, in rotational form.
/// Every method but the accessors is collective.
class Flow {
 public:
  using Load = std::function<void(const FieldSpec&, const Fields&)>;

  struct Step {
    double start = 0;
    double end = 0;
    double dt = 0;
    std::int64_t number = 0;
    Fields tracers;                 ///< at the end of the step
    std::optional<int> iterations;  ///< for the pressure, in place of the tolerance
  };

  Flow(const Domain& domain, const Deck& deck, HaloExchange& halo, const Solids& solids);

  /// The values that it allocates on this rank.
  static std::int64_t values_needed(const Partition& partition, const Communicator& ranks,
                                    const Deck& deck);

  /// Call this once the solids are marked.
  void prepare() { projection_.prepare(); }

  /// Sets the velocity to the solenoidal part of the deck's. The pressure stays as it is.
  void set_initial_velocity(const Load& load, const Fields& tracers);
  /// Likewise, after a trial step. That has found the pressure, and how long a first step may be.
  void rewind(const Load& load, const Fields& tracers);

  /// The fields of a checkpoint, in the order of `stored_fields`.
  Fields stored(int n) const;
  /// Call this after setting those.
  void resume(const FlowState& state, double time, const Fields& tracers);
  const FlowState& state() const { return state_; }

  /// The velocity at cell centres, extrapolated from the last two steps.
  VelocitySource velocity(double ahead) const;
  /// In cells per unit time, a bound on that up to the middle of the next step.
  const Vec3<double>& speed() const { return speed_; }

  /// The backend must hold `velocity(step.dt / 2)`.
  void advance(const Step& step);

  FlowFields fields() const {
    return {faces_, pressure_, pressure_change_, solids_, domain_.grid().cells_per_finest()};
  }
  const FlowBoundaries& boundaries() const { return boundaries_; }

 private:
  static int field_count(const Deck& deck);
  void launch(const Kernel& kernel) const {
    domain_.backend.launch(kernel, domain_.layout.interior());
  }
  void evaluate_force(int axis, double time, const Fields& tracers);
  double implicit_share(double dt) const;
  void predict(int axis, const Step& step, double implicit, const Viscosity& viscosity);
  void project(const Step& step, double implicit);
  void centre(double time);

  double buoyancy_frequency();

  const Domain& domain_;
  const Deck& deck_;
  const FlowSpec& spec_;
  HaloExchange& halo_;
  Solids solids_;
  FlowBoundaries boundaries_;
  Reductions reductions_;
  Projection projection_;
  DeviceFormulas force_formulas_;
  std::vector<ExactSums<CentreVelocity>> sums_;
  FieldStorage storage_;
  Fields faces_;
  Fields centres_;
  Fields previous_;  ///< the centres of a step ago
  Fields pressure_;  ///< at the middle of the last step
  Fields pressure_change_;
  Fields force_[3];  ///< no data where it is 0
  Fields scratch_;
  FlowState state_;
  Vec3<double> speed_;
  FlowSizes sizes_;
  double resolving_step_ = 0;  ///< from the last step's change
};

}  // namespace footpoint
