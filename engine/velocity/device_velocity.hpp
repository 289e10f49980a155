#pragma once

#include "domain/device_formulas.hpp"
#include "domain/exact_sums.hpp"
#include "domain/obstacles.hpp"
#include "velocity/device_records.hpp"
#include "velocity/flow_character.hpp"

namespace footpoint {

/// Keeps the backend's velocity up to date. Times are on the run's clock.
class DeviceVelocity {
 public:
  /// What one write depends on.
  struct Request {
    double leg_start = 0;  ///< which settles the records to use
    double time = 0;
    Vec3<double> bound;     ///< in tracer cells per unit time; stored values are fractions of it
    Vec3<double> allowed;   ///< the speed that the halo can serve
    std::int64_t pass = 0;  ///< the number of advections before this one
    std::optional<VelocitySource> given;  ///< in place of the deck's
  };

  /// `partition` is of the velocity's own grid, and `tracers` and `solids` of the tracers'.
  /// `dithered` says whether the backend rounds what it stores.
  DeviceVelocity(const Partition& partition, const Domain& tracers, const VelocityModel& model,
                 const Deck& deck, const Solids& solids, bool dithered);

  /// Collective. Call it before the first update.
  void mark_land(const CellMarks& land);

  /// Collective. Fetches the records of a span, and returns their peaks.
  Peaks hold(const Span& span) { return records_.hold(span); }

  /// Collective. Writes the velocity, unless the backend already holds what this would write.
  void update(const Request& request, FaultSink faults);

  /// Collective. The velocity at `time`, for kernels that read it unrounded.
  const VelocitySource& source_at(double leg_start, double time);

  const FlowCharacter& character() const { return character_; }

 private:
  void measure(const Vec3<double>& bound, bool steady);

  const Domain& tracers_;
  Domain domain_;
  const VelocityModel& model_;
  const Deck& deck_;
  bool dithered_;
  HaloExchange halo_;
  Obstacles land_;  ///< only where the tracers have a grid of their own
  DeviceFormulas formulas_;
  DeviceRecords records_;
  FieldStorage divergence_;
  VelocitySource source_;
  Reductions reductions_;
  ExactSums<MeasureFlow> sums_;
  FlowCharacter character_;
  std::optional<std::int64_t> last_write_;
};

}  // namespace footpoint
