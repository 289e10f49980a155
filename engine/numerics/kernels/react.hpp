#pragma once

#include "numerics/arrival.hpp"
#include "numerics/fault.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// q ← q exp(-k dt), for a tracer with no other term along its path.
struct Decay {
  static constexpr int column_axis = 1;
  static constexpr Packs packs{.wide = true};

  Fields tracer;
  Residuals residuals;  ///< scaled with the tracer
  double factor = 1;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& /*device*/, const Index3& first, int count) const {
    using Real = typename Device::Real;
    Arrival<Real> found[Length];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      const Index3 cell = shifted(first, {0, lesser(n, count - 1), 0});
      found[n] = residuals.load(cell, tracer.get<Real>(cell));
    }
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (n >= count) break;
      // In float64, so that a slow decay is not biased by the rounding of its factor.
      put(tracer.at<Real>(first) + n * tracer.layout.row,
          static_cast<Real>(static_cast<Like<Real, double>>(found[n].value) * factor));
      residuals.store(first, 0, n * tracer.layout.row, found[n].times(static_cast<Real>(factor)));
    }
  }
};

/// The terms of one tracer that act along its path:  dq/dt = S - k q - [div u] q.
/// The last, for a density, is taken half at the departure point (by a launch before the advection)
/// and half here. The source is summed along the path, so a narrow one leaves no gaps at large CFL.
struct React {
  static constexpr Packs packs{.wide = true};

  Fields tracer;
  Residuals residuals;  ///< scaled with the tracer
  Fields source;        ///< S at the middle of the step, if it has data
  Solids solids;
  Motion motion;
  double dt = 0;
  double decay = 0;   ///< k dt
  Fields divergence;  ///< has data for a density
  FaultSink faults;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& cell) const {
    if (solids.contain<typename Device::Real>(cell)) return;
    if (!react(device, cell))
      faults.report(device, FaultSink::tracer_not_finite + tracer.first, cell);
  }

  template <class Device>
  FOOTPOINT_INLINE bool pack(const Device& device, const Index3& first) const {
    using Real = typename Device::Real;
    if (all(solids.contain<Real>(first))) return true;
    return !any(solids.are_near<Real>(first)) && react(device, first);
  }

  /// Returns whether the result is finite. A pack keeps its old values if not.
  template <class Device>
  FOOTPOINT_INLINE bool react(const Device& device, const Index3& cell) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const Wide expansion =
        divergence.data != nullptr ? dt * load<Wide>(divergence.at<Real>(cell)) : 0;
    const Wide factor = of_each(-decay - expansion / 2, [](double exponent) {
      return exponent == 0 ? 1 : std::exp(exponent);
    });
    Wide value = load<Wide>(tracer.at<Real>(cell)) * factor;
    if (source.data != nullptr) {
      value += faults.block.grid.dimensions == 2 ? gathered<2>(device, cell, decay + expansion)
                                                 : gathered<3>(device, cell, decay + expansion);
    }
    const bool finite = all(is_finite(static_cast<Real>(value)));
    if (Pack<Real> && !finite) return false;
    put(tracer.at<Real>(cell), static_cast<Real>(value));
    if (any(factor != 1))
      residuals.store(cell, 0, 0, residuals.load(cell, Real{}).times(static_cast<Real>(factor)));
    return finite;
  }

  /// ∫ S(path(s)) exp(-rate · s) dt ds, over the ages s from 0 to 1.
  template <int Dimensions, class Device, class Wide>
  FOOTPOINT_INLINE Wide gathered(const Device& device, const Index3& cell, Wide rate) const {
    using Real = typename Device::Real;
    using Whole = Like<Real, int>;
    const int pieces = motion.pieces();
    const Wide fade =
        of_each(rate, [&](double own) { return own == 0 ? 0 : std::expm1(-own / pieces); });
    Wide weight = select(rate == 0, Wide{1.0 / pieces}, -fade / rate);
    Wide sum = 0;
    const auto add = [&](const Vec3<Whole>& at, Real value) {
      sum = select(beyond_open_face<Dimensions>(at), sum, sum + weight * static_cast<Wide>(value));
      weight += weight * fade;
    };
    if constexpr (!Pack<Real>) {
      if (solids.are_near<Real>(cell)) {
        Walk<Dimensions, Device>(device, solids, cell, motion)
            .run([&](const Index3& at, const Vec3<Real>& offset) {
              add(at, interpolate_among_solids<Dimensions>(source, solids, at, offset));
            });
        return sum * dt;
      }
    }
    // Elsewhere the chord is near enough to the path.
    const Vec3<Real> chord =
        trace<Dimensions, 2>(Sampler<Device>{device, motion.refinement}, cell, motion);
    const Number<Real>* own = source.at<Real>(cell);
    const Vec3<Whole> start{of_each_cell<Whole>(cell, [](const Index3& at) { return at[0]; }),
                            cell[1], cell[2]};
    for (int piece = 0; piece < pieces; ++piece) {
      const Real age = (piece + Number<Real>{0.5}) / pieces;
      const auto place = split<Dimensions>(scaled(chord, {age, age, age}));
      const auto nearest = [&](int axis) {
        return start[axis] + place.whole[axis] +
               select(place.fraction[axis] > Real{0.5}, Whole{1}, Whole{0});
      };
      add({nearest(0), nearest(1), nearest(2)},
          at_distance(source.layout.distance(place.whole), [&](int distance) {
            return Stencil<Dimensions, 2, Real>(place.fraction)
                .interpolate(
                    MemoryReader<Real>{own + distance, source.layout.row, source.layout.plane});
          }));
    }
    return sum * dt;
  }

  template <int Dimensions, class Whole>
  FOOTPOINT_INLINE Condition<Whole> beyond_open_face(const Vec3<Whole>& cell) const {
    const Grid& grid = faults.block.grid;
    Condition<Whole> beyond{};
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      const Whole index = faults.block.first[axis] + cell[axis];
      if (grid.faces[axis][0] == Face::open) beyond = beyond | (index < 0);
      if (grid.faces[axis][1] == Face::open) beyond = beyond | (index >= grid.cells[axis]);
    }
    return beyond;
  }
};

}  // namespace footpoint
