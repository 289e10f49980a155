#pragma once

#include "domain/device_formula.hpp"
#include "domain/halo_exchange.hpp"
#include "velocity/velocity_model.hpp"

namespace footpoint {

/// Keeps the backend's velocity up to date.
class DeviceVelocity {
 public:
  /// What one write depends on.
  struct Request {
    double time = 0;
    Vec3<double> bound;     ///< in cells per unit time; stored values are fractions of it
    Vec3<double> allowed;   ///< the speed that the halo can serve
    std::int64_t pass = 0;  ///< the number of advections before this one
  };

  /// `dithered` says whether the backend rounds what it stores.
  DeviceVelocity(const Domain& domain, const VelocityModel& model, bool dithered);

  /// Collective. Loads the components that are in files.
  void load(HaloExchange& halo, const Fields& scratch, HostField& host);

  /// Writes the velocity, unless the backend already holds what this would write.
  void update(const Request& request, const FaultSink& faults);

 private:
  const Domain& domain_;
  const VelocityModel& model_;
  bool dithered_;
  std::vector<DeviceFormula> formulas_;
  FieldStorage storage_;
  Fields stored_[3];
  std::optional<std::int64_t> last_write_;
};

}  // namespace footpoint
