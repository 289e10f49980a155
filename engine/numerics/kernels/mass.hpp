#pragma once

#include "numerics/arrival.hpp"
#include "numerics/face_velocity.hpp"
#include "numerics/metrics.hpp"
#include "numerics/tally.hpp"

namespace footpoint {

/// How far a value may move either way when slack does not suffice. It is 0 where there is no
/// tracer, and at the ends of the range.
template <class Real>
FOOTPOINT_INLINE Real elbow_room(Real value, const Range& range) {
  const Real to_ends =
      lesser(value - static_cast<Real>(range.low), static_cast<Real>(range.high) - value);
  return greater(Real{0}, lesser(absolute(value), to_ends));
}

/// The sums that the mass correction needs.
struct Weigh {
  /// Positions in the tally. The mass has two limbs. Slack is summed with and without its sign.
  static constexpr int mass = 0, clipped = 2, net_slack = 3, gross_slack = 4, room = 5;
  using Result = Tally<6, 1>;

  Fields tracer;
  Residuals residuals;
  Range range;
  Metrics metrics;
  FixedPoint fixed;
  Result* result = nullptr;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

template <bool Even, bool Clipped>
struct WeighWith : Weigh {
  static constexpr Packs packs{.wide = true, .streams = true};

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const Residuals stored{residuals.slack, Clipped ? residuals.clipped : Fields{}};
    const Arrival<Real> found = stored.load(cell, tracer.get<Real>(cell));
    Wide volume = 1;
    if constexpr (!Even)
      volume = of_each_cell<Wide>(cell, [&](const Index3& at) { return metrics.volume(at); });
    const auto amount = [&](Real value) { return volume * static_cast<Wide>(value); };
    const auto add = [&](int position, Wide term) {
      tally.sum[position] = wrapping_sum(tally.sum[position], fixed.units(term));
    };
    const Wide slack = amount(found.slack);
    fixed.add(amount(found.value), &tally.sum[mass]);
    if constexpr (Clipped) add(clipped, amount(found.clipped));
    add(net_slack, slack);
    add(gross_slack, absolute(slack));
    add(room, amount(elbow_room(found.value, range)));
    tally.note_magnitude(amount(
        greater(absolute(found.value), greater(absolute(found.slack), absolute(found.clipped)))));
  }
};

template <class Launch>
void Weigh::specialise(const Launch& launch) const {
  if (!metrics.even()) return launch(WeighWith<false, true>{*this});
  residuals.clipped.data != nullptr ? launch(WeighWith<true, true>{*this})
                                    : launch(WeighWith<true, false>{*this});
}

/// Adds signed shares of each cell's slack and room. None is over a half in size, so the result is
/// a mean of values that are within bounds.
struct CorrectMass {
  static constexpr Packs packs{.streams = true};

  Fields tracer;
  Fields slacks;
  Range range;
  double up_share = 0;    ///< where the slack is positive
  double down_share = 0;  ///< where it is negative
  double room_share = 0;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    const Real value = tracer.get<Real>(cell);
    const Real slack = slacks.get<Real>(cell);
    const Real change =
        select(slack > 0, static_cast<Real>(up_share), static_cast<Real>(-down_share)) * slack +
        static_cast<Real>(room_share) * elbow_room(value, range);
    put(tracer.at<Real>(cell), sum_within(value, change, range));
  }
};

/// What a step will carry in through the outer faces: the net amount, and the sum of its parts'
/// sizes. Runs over (a, b, face): two indices within a face of the block, and 2 · axis + side.
struct SumFaceFlux {
  static constexpr int net = 0, gross = 2;
  using Result = Tally<4, 1>;

  Fields tracer;
  Solids solids;
  Block block;
  Metrics metrics;
  Motion motion;  ///< with the drift of a cell of the nominal width
  Index3 depth;   ///< of the ghost cells that are filled
  bool through_walls = false;
  FixedPoint fixed;
  Result* result = nullptr;

  Box box() const {
    const bool layered = block.grid.dimensions == 3 && motion.travel[2] == 0 && motion.drift == 0;
    return {{},
            {greater(block.cells[0], block.cells[1]),
             block.grid.dimensions == 2 ? 1 : greater(layered ? 1 : block.cells[1], block.cells[2]),
             layered ? 4 : 2 * block.grid.dimensions}};
  }

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& slot, Result& tally) const {
    using Real = typename Device::Real;
    const Grid& grid = block.grid;
    const int axis = slot[2] / 2;
    const int side = slot[2] % 2;
    const int edge = side * (grid.cells[axis] - 1) - block.first[axis];
    const Index3 cell{axis == 0 ? edge : slot[0], axis == 1 ? edge : slot[axis == 0 ? 0 : 1],
                      axis == 2 ? edge : slot[1]};
    if (grid.periodic(axis) || !Box{{}, block.cells}.contains(cell) || solids.contain<Real>(cell))
      return;

    const auto normal = [&](const Index3& at) -> double {
      return Sampler<Device>{device, motion.refinement}.velocity_at(at, grid.dimensions)[axis];
    };
    const double velocity =
        face_velocity<Real>(normal, block, solids, cell, axis, side, through_walls);
    // The cells behind the face along its normal, to the depth that the step sweeps through it.
    const double back =
        velocity * motion.travel[axis] +
        (axis == grid.dimensions - 1 ? motion.drift / metrics.width(axis, cell) : 0);
    const int direction = back > 0 ? 1 : -1;
    const int nearest = edge + side - (back > 0 ? 0 : 1);
    const bool enters = (back > 0) == (side == 1);
    double swept = 0;
    for (int n = 0; n < std::fabs(back) && n < depth[axis]; ++n) {
      const Index3 at = with_index(cell, axis, nearest + n * direction);
      if (solids.contain<Real>(at)) break;
      swept += lesser(1.0, std::fabs(back) - n) * *tracer.at<Real>(at) * metrics.volume(at);
    }
    fixed.add(enters ? swept : -swept, &tally.sum[net]);
    fixed.add(std::fabs(swept), &tally.sum[gross]);
    tally.note_magnitude(std::fabs(swept));
  }
};

}  // namespace footpoint
