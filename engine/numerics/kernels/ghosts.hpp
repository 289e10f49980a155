#pragma once

#include "numerics/fault.hpp"
#include "numerics/fields.hpp"
#include "numerics/metrics.hpp"
#include "numerics/program.hpp"
#include "numerics/refinement.hpp"

namespace footpoint {

/// Ghost kernels run over both ends of an axis at once: along it, a negative index is a ghost
/// below the block, and index n >= 0 is the n-th ghost above it.
FOOTPOINT_INLINE int ghost_index(const Block& block, int axis, const Index3& slot) {
  const int index = index_along(slot, axis);
  return index < 0 ? index : index + block.cells[axis];
}

/// Fills ghost cells beyond the grid from this block: with the periodic image, or else with the
/// value at the edge, which makes a wall and a free outflow.
struct CopyGhosts {
  Fields fields;
  Block block;
  int axis = 0;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

template <int Axis>
struct CopyGhostsAlong : CopyGhosts {
  static constexpr Packs packs{.repeatable = true, .taken = Axis != 0};
  static constexpr int column_axis = Axis == 1 ? 2 : 1;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& /*device*/, const Index3& slot, int count) const {
    using Real = typename Device::Real;
    const int index = ghost_index(block, Axis, slot);
    const Index3 ghost = with_index(slot, Axis, index);
    const Index3 source =
        with_index(slot, Axis, block.global_index(Axis, index) - block.first[Axis]);
    const int stride = column_axis == 1 ? fields.layout.row : fields.layout.plane;
    for (int field = 0; field < fields.count; ++field) {
      Real value[Length];
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n)
        value[n] = load<Real>(fields.at<Real>(source, field) + lesser(n, count - 1) * stride);
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        if (n < count) put(fields.at<Real>(ghost, field) + n * stride, value[n]);
      }
    }
  }
};

template <class Launch>
void CopyGhosts::specialise(const Launch& launch) const {
  if (axis == 0) launch(CopyGhostsAlong<0>{*this});
  if (axis == 1) launch(CopyGhostsAlong<1>{*this});
  if (axis == 2) launch(CopyGhostsAlong<2>{*this});
}

/// Fills the y and z ghosts of a block that wraps onto itself along both, in one launch. Runs over
/// (i, place along the other axis, layer), with the layers of y before those of z.
struct WrapGhosts {
  static constexpr Packs packs{.repeatable = true};
  static constexpr int column_axis = 1;

  Fields fields;
  Block block;

  Box box() const {
    const Box padded = fields.layout.padded();
    const Index3& halo = fields.layout.halo;
    return {{padded.lower[0], 0, 0},
            {padded.upper[0], greater(padded.extent(1), block.cells[2]), 2 * (halo[1] + halo[2])}};
  }

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& /*device*/, const Index3& slot, int /*count*/) const {
    using Real = typename Device::Real;
    const Index3& halo = fields.layout.halo;
    const bool in_y = slot[2] < 2 * halo[1];
    const int layer = in_y ? slot[2] - halo[1] : slot[2] - 2 * halo[1] - halo[2];
    const int index = layer < 0 ? layer : layer + (in_y ? block.cells[1] : block.cells[2]);
    const int last = (in_y ? block.cells[2] : block.cells[1] + 2 * halo[1]) - 1;
    const auto ghost = [&](int n) {
      const int place = lesser(slot[1] + n, last);
      return in_y ? Index3{slot[0], index, place} : Index3{slot[0], place - halo[1], index};
    };
    for (int field = 0; field < fields.count && slot[1] <= last; ++field) {
      Real value[Length];
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        const Index3 at = ghost(n);
        value[n] = fields.get<Real>(
            {at[0], block.grid.inside(1, at[1]), block.grid.inside(2, at[2])}, field);
      }
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) put(fields.at<Real>(ghost(n), field), value[n]);
    }
  }
};

/// Where flow enters through an open face, gives each ghost cell the inflow value of the place
/// and time at which it will cross that face. Nothing settles in through a wall.
struct FillInflow {
  Fields tracer;
  int axis = 0;
  Program inflow;       ///< if empty, the value at the edge stays
  Vec3<double> speed;   ///< in cells per unit time, at a stored velocity of 1
  double settling = 0;  ///< in cells per unit time, along the last axis
  double time = 0;
  double longest_delay = 0;  ///< where the flow barely enters, the crossing is far off
  double dt = 0;
  double decay = 0;
  Fields divergence;  ///< has data, ghost cells included, for a density
  FaultSink faults;
  Vec3<Ruler> rulers;
  Metrics metrics;
  Refinement refinement;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& slot) const {
    using Real = typename Device::Real;
    const Block& block = faults.block;
    const Grid& grid = block.grid;
    const int index = ghost_index(block, axis, slot);
    const Index3 ghost = with_index(slot, axis, index);
    const double sinking = axis == grid.dimensions - 1 ? settling : 0;
    if (grid.faces[axis][index < 0 ? 0 : 1] == Face::wall) {
      if (index < 0 ? sinking > 0 : sinking < 0) *tracer.at<Real>(ghost) = 0;
      return;
    }
    if (inflow.length == 0) return;
    const Vec3<Real> velocity =
        Sampler<Device>{device, refinement}.velocity_at(ghost, grid.dimensions);

    // In cells from the grid's lower corner. A ghost in a corner enters through the later face.
    Vec3<double> place;
    Vec3<double> move;
    double delay = 0;
    for (int n = 0; n < grid.dimensions; ++n) {
      place[n] =
          0.5 + (grid.periodic(n) ? block.global_index(n, ghost[n]) : block.first[n] + ghost[n]);
      move[n] = velocity[n] * speed[n] +
                (n == grid.dimensions - 1 ? settling / metrics.width(n, ghost) : 0);
      const double gap = clamped<double>(place[n], 0, grid.cells[n]) - place[n];
      if (gap * move[n] > 0) {
        delay = greater(delay, gap / move[n]);
      } else if (n == axis) {
        return;
      }
    }
    delay = lesser(delay, longest_delay);

    Event crossing{0, 0, 0, time + delay};
    for (int n = 0; n < grid.dimensions; ++n) {
      const double count = grid.cells[n];
      double there = place[n] + move[n] * delay;
      if (grid.periodic(n)) there -= count * std::floor(there / count);
      crossing.variable[n] = rulers[n].at(clamped(there, 0.0, count) - 0.5);
    }
    const double gain = head_start<Real>(ghost, delay);
    auto value = static_cast<Real>(gain * run_program<double>(inflow, crossing));
    if (!is_finite(value)) {
      crossing.variable[time_variable] = time;  // the inflow need not be defined beyond the run
      value = static_cast<Real>(gain * run_program<double>(inflow, crossing));
    }
    if (!is_finite(value))
      faults.report(device, FaultSink::tracer_not_finite + tracer.first, ghost);
    *tracer.at<Real>(ghost) = is_finite(value) ? value : 0;
  }

  /// Decay and expansion will act on a ghost cell's value as if it were inside for the whole step.
  /// This factor undoes that for the time before it enters. The caps matter only where the
  /// tracer dies out within a cell.
  template <class Real>
  FOOTPOINT_INLINE double head_start(const Index3& ghost, double delay) const {
    const double expansion = divergence.data != nullptr ? *divergence.at<Real>(ghost) : 0;
    const double rate = decay + expansion;
    const double within_step = rate * lesser(delay, dt) - expansion * dt / 2;
    const double beyond_step = clamped(rate * greater(0.0, delay - dt), -0.5, 0.5);
    return rate == 0 && expansion == 0 ? 1 : std::exp(lesser(within_step + beyond_step, 30.0));
  }
};

}  // namespace footpoint
