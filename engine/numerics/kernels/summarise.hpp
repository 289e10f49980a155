#pragma once

#include "numerics/grid.hpp"
#include "numerics/metrics.hpp"
#include "numerics/solids.hpp"
#include "numerics/tally.hpp"

namespace footpoint {

/// The integral of a field, in nominal cells, over the fluid cells, and its extremes there.
struct Summarise {
  /// Positions among the maxima: the key of the maximum, and the inverted key of the minimum.
  static constexpr int highest = 1, lowest = 2;
  using Result = Tally<2, 3>;

  Fields field;
  Solids solids;
  Metrics metrics;
  FixedPoint fixed;
  Result* result = nullptr;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Result& tally) const {
    using Real = typename Device::Real;
    // With no branch, a GPU has the loads of several cells in flight.
    const Real stored = *field.at<Real>(cell);
    const bool fluid = !solids.contain<Real>(cell);
    const double value = fluid ? stored : 0;
    const std::uint64_t key = ordered_key(value);
    const double mass = value * metrics.volume(cell);
    fixed.add(mass, tally.sum);
    tally.note_magnitude(std::fabs(mass));
    tally.maximum[highest] = greater(tally.maximum[highest], fluid ? key : 0);
    tally.maximum[lowest] = greater(tally.maximum[lowest], fluid ? ~key : 0);
  }
};

/// The largest size of a field in the fluid or, with an `axis`, of its change across a face.
struct FindLargest {
  static constexpr Packs packs{.wide = true, .streams = true};
  using Result = Maxima<1>;

  Fields field;
  Solids solids;
  int axis = -1;
  Result* result = nullptr;

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    const Real own = field.get<Real>(cell);
    const Real value = axis < 0 ? select(solids.contain<Real>(cell), Real{0}, own)
                                : select(solids.close<Real>(cell, axis), Real{0},
                                         own - field.get<Real>(stepped(cell, axis, -1)));
    tally.note(0, static_cast<Like<Real, double>>(absolute(value)));
  }
};

/// The least box of global cells outside which a field is 0.
struct FindSupport {
  /// Positions among the maxima, per axis: the end of the box, and its start counted from the far
  /// face.
  static constexpr int end = 0, start = 3;
  using Result = Maxima<6>;

  Fields field;
  Block block;
  Result* result = nullptr;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Result& tally) const {
    if (field.get<typename Device::Real>(cell) == 0) return;
    const auto note = [&](int position, int value) {
      tally.maximum[position] = greater(tally.maximum[position], static_cast<std::uint64_t>(value));
    };
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      note(end + axis, block.first[axis] + cell[axis] + 1);
      note(start + axis, block.grid.cells[axis] - block.first[axis] - cell[axis]);
    }
  }
};

}  // namespace footpoint
