#pragma once

#include "numerics/arrival.hpp"
#include "numerics/solids.hpp"
#include "numerics/fault.hpp"

namespace footpoint {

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
  double decay = 0;  ///< k dt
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
    // As q + q (eᵃ - 1) while that loses no digits, so that a slow decay is not biased.
    const double exponent = -decay - expansion / 2;
    const double loss = exponent == 0 ? 0 : std::expm1(exponent);
    double value = *tracer.at<Real>(cell);
    value = loss > -0.5 ? value + value * loss : value * std::exp(exponent);
    if (source.data != nullptr) value += gathered<Dimensions>(device, cell, decay + expansion);
    *tracer.at<Real>(cell) = static_cast<Real>(value);
    if (!is_finite(static_cast<Real>(value))) {
      faults.report(device, FaultSink::tracer_not_finite + tracer.first, cell);
    }
    if (loss != 0)
      residuals.store(cell, 0, 0, residuals.load(cell, Real{}).times(static_cast<Real>(1 + loss)));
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
    const Vec3<Real> chord = trace<Dimensions, 2>(device, cell, motion);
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
