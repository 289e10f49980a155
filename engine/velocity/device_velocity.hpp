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
    bool is_written = false;              ///< by `write_and_measure`, with this bound and pass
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

  /// Collective. Writes a stored velocity under a `bound` that it may break, and returns the
  /// largest size of each component.
  Vec3<double> write_and_measure(const VelocitySource& given, const Vec3<double>& bound,
                                 std::int64_t pass);

  /// Collective. The velocity at `time`, for kernels that read it unrounded.
  const VelocitySource& source_at(double leg_start, double time);

  const FlowCharacter& character() const { return character_; }

 private:
  WriteVelocity writer(const Request& request, const Dither& dither, FaultSink faults) const;
  /// The cells and ghost cells that `source_.stored` serves. `write_rim` takes the others.
  Box stored_box() const;
  void write_rim(WriteVelocity kernel) const;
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
