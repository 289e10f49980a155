#pragma once

#include "numerics/fault.hpp"
#include "numerics/interpolation.hpp"
#include "numerics/limiter.hpp"
#include "numerics/trajectory.hpp"

namespace footpoint {

struct Scheme {
  int points = 4;  ///< per axis: 2 is linear, 4 cubic
  int stages = 2;  ///< of the Runge-Kutta trajectory
  bool limiter = true;
};

/// One semi-Lagrangian step of every tracer: q(x, t + dt) = q(departure point of x, t).
struct Advect {
  Fields from;
  Fields to;
  Vec3<double> travel;  ///< the move back in time, in cells, at a stored velocity of 1
  Scheme scheme;
  FaultSink faults;
  int wrap_depth = 0;  ///< the periodic ghost cells to fill at each end of a row

  template <class Launch>
  void specialise(const Launch& launch) const;
};

/// With `Single` there is one tracer. Dropping the loop frees registers for the commonest case.
template <int Dimensions, int Points, int Stages, bool Limited, bool Single = false>
struct AdvectWith : Advect {
  static constexpr int column_axis = Dimensions - 1;
  static constexpr int points = Points;
  static constexpr bool single = Single;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& device, const Index3& first, int count) const {
    using Real = typename Device::Real;
    const Layout& layout = from.layout;
    const Vec3<Real> back{static_cast<Real>(travel[0]), static_cast<Real>(travel[1]),
                          static_cast<Real>(travel[2])};
    const int stride = Dimensions == 3 ? layout.plane : layout.row;

    // Cells past the end repeat the last one. With no branch, all fetches are in flight together.
    int corner[Length];
    Vec3<Real> fraction[Length];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      const int place = lesser(n, count - 1);
      const Index3 cell = with_index(first, column_axis, first[column_axis] + place);
      const auto offset = split<Dimensions>(trace<Dimensions, Stages>(device, cell, back));
      corner[n] = place * stride + layout.distance(offset.whole);
      fraction[n] = offset.fraction;
    }

    const Real* source = from.at<Real>(first);
    Real* target = to.at<Real>(first);
    for (int tracer = 0; tracer < (Single ? 1 : from.count); ++tracer) {
      Window<Dimensions, Points, Real> window;
      Real result[Length];
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        recompute_from(corner[n]);
        for (Real& part : fraction[n].along) recompute_from(part);
        window.load(MemoryReader<Real>{source + corner[n], layout.row, layout.plane},
                    n > 0 && corner[n] == corner[greater(n - 1, 0)] + stride);
        Real value = Stencil<Dimensions, Points, Real>(fraction[n]).interpolate(window);
        if constexpr (Limited) value = limited<Dimensions>(value, window);
        result[n] = value;
      }
      int first_fault = Length;
      FOOTPOINT_UNROLL
      for (int n = Length - 1; n >= 0; --n) {
        if (n < count) target[n * stride] = result[n];
        if (!is_finite(result[n])) first_fault = n;
      }
      if (first[0] < wrap_depth || first[0] >= layout.cells[0] - wrap_depth) {
        Real* image = target + (first[0] < wrap_depth ? layout.cells[0] : -layout.cells[0]);
        FOOTPOINT_UNROLL
        for (int n = 0; n < Length; ++n) {
          if (n < count) image[n * stride] = result[n];
        }
      }
      if (first_fault < Length) {
        faults.report(device, FaultSink::tracer_not_finite + from.first + tracer,
                      with_index(first, column_axis, first[column_axis] + first_fault));
      }
      source += layout.size;
      target += layout.size;
    }
  }
};

template <int Dimensions, int Points, int Stages, bool Limited, class Launch>
void specialise_count(const Advect& kernel, const Launch& launch) {
  if constexpr (Dimensions == 3 && Stages == 2) {
    if (kernel.from.count == 1) return launch(AdvectWith<3, Points, 2, Limited, true>{kernel});
  }
  launch(AdvectWith<Dimensions, Points, Stages, Limited>{kernel});
}

template <int Dimensions, int Stages, class Launch>
void specialise_stencil(const Advect& kernel, const Launch& launch) {
  if (kernel.scheme.points == 2) {
    specialise_count<Dimensions, 2, Stages, false>(kernel, launch);  // bounded as it is
  } else if (kernel.scheme.limiter) {
    specialise_count<Dimensions, 4, Stages, true>(kernel, launch);
  } else {
    specialise_count<Dimensions, 4, Stages, false>(kernel, launch);
  }
}

template <class Launch>
void Advect::specialise(const Launch& launch) const {
  const bool midpoint = scheme.stages == 2;
  if (faults.block.grid.dimensions == 2) {
    midpoint ? specialise_stencil<2, 2>(*this, launch) : specialise_stencil<2, 4>(*this, launch);
  } else {
    midpoint ? specialise_stencil<3, 2>(*this, launch) : specialise_stencil<3, 4>(*this, launch);
  }
}

}  // namespace footpoint
