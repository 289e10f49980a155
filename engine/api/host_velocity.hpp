#pragma once

#include "api/host_arrays.hpp"
#include "simulation/simulation.hpp"

namespace footpoint {

std::string velocity_name(int axis);

/// Refuses a host's array by its largest `size` on all ranks.
void require_finite(double size, const std::string& name);

/// Takes a host's velocity to the backend, step by step.
class HostVelocity {
 public:
  HostVelocity(Simulation& simulation, const StepPlanner& planner);

  /// Collective. Lends `arrays` to the simulation, and starts a step of `dt` in `clock`. `bounds`
  /// are the same on all ranks, and infinite where the host gives none.
  Step lend(const std::vector<HostArray>& arrays, const Vec3<double>& bounds, double dt,
            Clock& clock);

  /// Free between steps.
  Fields spare_field() const { return rim_.fields().slice(0); }

 private:
  VelocitySource borrow(const std::vector<HostArray>& arrays);

  Simulation& simulation_;
  const Domain& domain_;
  const StepPlanner& planner_;
  FieldStorage rim_;
  Vec3<double> last_speed_;
};

}  // namespace footpoint
