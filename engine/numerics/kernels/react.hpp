#pragma once

#include "numerics/arrival.hpp"
#include "numerics/fault.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// q ← q exp(-k dt), for a tracer with no other term along its path.
struct Decay {
  static constexpr int column_axis = 1;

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
      found[n] = residuals.load(cell, *tracer.at<Real>(cell));
    }
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (n >= count) break;
      // In float64, so that a slow decay is not biased by the rounding of its factor.
      tracer.at<Real>(first)[n * tracer.layout.row] = static_cast<Real>(found[n].value * factor);
      residuals.store(first, 0, n * tracer.layout.row, found[n].times(static_cast<Real>(factor)));
    }
  }
};

/// The terms of one tracer that act along its path:  dq/dt = S - k q - [div u] q.
/// The last, for a density, is taken half at the departure point (by a launch before the advection)
/// and half here. The source is summed along the path, so a narrow one leaves no gaps at large CFL.
struct React {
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
    faults.block.grid.dimensions == 2 ? react<2>(device, cell) : react<3>(device, cell);
  }

  template <int Dimensions, class Device>
  FOOTPOINT_INLINE void react(const Device& device, const Index3& cell) const {
    using Real = typename Device::Real;
    const double expansion = divergence.data != nullptr ? dt * *divergence.at<Real>(cell) : 0;
    const double exponent = -decay - expansion / 2;
    const double factor = exponent == 0 ? 1 : std::exp(exponent);
    double value = *tracer.at<Real>(cell) * factor;
    if (source.data != nullptr) value += gathered<Dimensions>(device, cell, decay + expansion);
    *tracer.at<Real>(cell) = static_cast<Real>(value);
    if (!is_finite(static_cast<Real>(value))) {
      faults.report(device, FaultSink::tracer_not_finite + tracer.first, cell);
    }
    if (factor != 1)
      residuals.store(cell, 0, 0, residuals.load(cell, Real{}).times(static_cast<Real>(factor)));
  }

  /// ∫ S(path(s)) exp(-rate · s) dt ds, over the ages s from 0 to 1.
  template <int Dimensions, class Device>
  FOOTPOINT_INLINE double gathered(const Device& device, const Index3& cell, double rate) const {
    using Real = typename Device::Real;

    const int pieces = motion.pieces();
    const double fade = rate == 0 ? 0 : std::expm1(-rate / pieces);
    double weight = rate == 0 ? 1.0 / pieces : -fade / rate;
    double sum = 0;
    const auto add = [&](const Index3& at, Real value) {
      if (!beyond_open_face<Dimensions>(at)) sum += weight * value;
      weight += weight * fade;
    };
    if (solids.are_near<Real>(cell)) {
      Walk<Dimensions, Device>(device, solids, cell, motion)
          .run([&](const Index3& at, const Vec3<Real>& offset) {
            add(at, interpolate_among_solids<Dimensions>(source, solids, at, offset));
          });
      return sum * dt;
    }
    // Elsewhere the chord is near enough to the path.
    const Vec3<Real> chord =
        trace<Dimensions, 2>(Sampler<Device>{device, motion.refinement}, cell, motion);
    const Real* own = source.at<Real>(cell);
    for (int piece = 0; piece < pieces; ++piece) {
      const Real age = (piece + Real{0.5}) / pieces;
      const auto place = split<Dimensions>(scaled(chord, {age, age, age}));
      const MemoryReader<Real> read{own + source.layout.distance(place.whole), source.layout.row,
                                    source.layout.plane};
      const Vec3<Real>& t = place.fraction;
      add(shifted(shifted(cell, place.whole),
                  {t[0] > Real{0.5}, t[1] > Real{0.5}, t[2] > Real{0.5}}),
          Stencil<Dimensions, 2, Real>(t).interpolate(read));
    }
    return sum * dt;
  }

  template <int Dimensions>
  FOOTPOINT_INLINE bool beyond_open_face(const Index3& cell) const {
    const Grid& grid = faults.block.grid;
    bool beyond = false;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int index = faults.block.first[axis] + cell[axis];
      beyond |= index < 0 && grid.faces[axis][0] == Face::open;
      beyond |= index >= grid.cells[axis] && grid.faces[axis][1] == Face::open;
    }
    return beyond;
  }
};

}  // namespace footpoint
