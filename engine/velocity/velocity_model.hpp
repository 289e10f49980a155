#pragma once

#include "velocity/record_reader.hpp"

namespace footpoint {

/// The component with the largest bound.
int fastest_axis(const Peaks& peaks);

/// What the host knows of the deck's velocity. Every rank has the same answers.
class VelocityModel {
 public:
  /// Collective: reads `block` of the run's first record, and marks its land in `solids`.
  VelocityModel(const Deck& deck, const Communicator& ranks, const Block& block,
                HostSolids& solids);

  const Deck& deck() const { return deck_; }
  bool formulas_vary() const { return varies(0) || varies(1) || varies(2); }
  bool steady() const { return !formulas_vary() && deck_.timeline.steady(); }
  int stored_components() const;
  RecordReader reader() const { return {deck_, ranks_, box_, solids_, &holes_}; }

  /// Bounds at the first record of the run, and at its first instant.
  Peaks first_peaks() const { return peaks({0, 0}, steady_peaks_); }
  /// Bounds that hold throughout `times`. `near` is the answer for nearby times, if known.
  /// Components in a series keep their entries from it.
  Peaks peaks(const Interval& times, const Peaks& near = {}) const;

  /// An estimate of how far, in cells, a point strays in a step over `times` because the velocity
  /// is taken at the middle of the step only. `near` tells where the flow is fast.
  double midpoint_error(const Interval& times, const Peaks& near) const;

 private:
  bool varies(int axis) const { return deck_.velocity[axis].expression.uses(time_variable); }
  void scan_first_record(HostSolids& solids);
  Peak search(int axis, const Interval& times, const PeakEffort& effort, const Index3& hint) const;

  const Deck& deck_;
  const Geometry& grid_;
  const Communicator& ranks_;
  Box box_;
  const HostSolids& solids_;
  Holes holes_;
  std::array<Expression, 3> in_fluid_;  ///< 0 in solids, where a formula may be singular
  Peaks steady_peaks_;
};

}  // namespace footpoint
