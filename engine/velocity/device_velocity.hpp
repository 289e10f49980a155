#pragma once

#include "domain/device_formulas.hpp"
#include "domain/exact_sums.hpp"
#include "velocity/flow_character.hpp"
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
  DeviceVelocity(const Domain& domain, const VelocityModel& model, const Deck& deck,
                 const Solids& solids, bool dithered);

  /// Where a component that is in a file must be put, ghost cells included.
  const Fields& stored(int axis) const { return source_.stored[axis]; }

  /// Collective. Writes the velocity, unless the backend already holds what this would write.
  void update(const Request& request, const FaultSink& faults);

  const FlowCharacter& character() const { return character_; }

 private:
  void measure(const Vec3<double>& bound);

  const Domain& domain_;
  const VelocityModel& model_;
  bool dithered_;
  bool measured_;
  DeviceFormulas formulas_;
  FieldStorage storage_;
  FieldStorage divergence_;
  VelocitySource source_;
  ExactSums<MeasureFlow> sums_;
  FlowCharacter character_;
  std::optional<std::int64_t> last_write_;
};

}  // namespace footpoint
