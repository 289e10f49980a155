#pragma once

#include "deck/deck.hpp"
#include "domain/communicator.hpp"
#include "io/input_field.hpp"
#include "velocity/peak.hpp"

namespace footpoint {

/// The peak of each component, in cells per unit time.
using Peaks = std::array<Peak, 3>;

/// The component with the largest bound.
int fastest_axis(const Peaks& peaks);

/// What the host knows of the deck's velocity. Every rank has the same answers.
class VelocityModel {
 public:
  /// Collective: reads through `block` of each component that is in a file.
  VelocityModel(const Deck& deck, const Communicator& ranks, const Block& block,
                const CellTest& solid);

  const Grid& grid() const { return grid_; }
  const FieldSpec& component(int axis) const { return components_[axis]; }
  bool steady() const;
  int stored_components() const;

  /// Bounds that hold throughout `times`. `near` is the answer for nearby times, if known.
  Peaks peaks(const Interval& times, const Peaks& near = {}) const;

  /// An estimate of how far, in cells, a point strays in a step over `times` because the velocity
  /// is taken at the middle of the step only. `near` tells where the flow is fast.
  double midpoint_error(const Interval& times, const Peaks& near) const;

 private:
  bool varies(int axis) const { return components_[axis].expression.uses(time_variable); }
  Peak search(int axis, const Interval& times, const PeakEffort& effort, const Index3& hint) const;

  Grid grid_;
  std::array<FieldSpec, 3> components_;
  std::array<Expression, 3> in_fluid_;  ///< 0 in solids, where a formula may be singular
  Peaks steady_peaks_;
};

}  // namespace footpoint
