#pragma once

#include "numerics/kernels/advect.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// One pass of making the mask. With no axis, cells above 0 become solid. Along an axis, fluid
/// within the halo's width of a marked cell becomes `nearby`.
struct MarkSolids {
  Fields from;
  Fields to;
  int axis = -1;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    Real mark = *from.at<Real>(cell);
    if (axis < 0) mark = mark > 0 || !is_finite(mark) ? Solids::solid : 0;
    const int width = axis < 0 ? -1 : from.layout.halo[axis];
    for (int n = -width; n <= width && mark == 0; ++n) {
      if (*from.at<Real>(with_index(cell, axis, index_along(cell, axis) + n)) != 0)
        mark = Solids::nearby;
    }
    *to.at<Real>(cell) = mark;
  }
};

/// Gives solid cells the value 0, which they keep.
struct ClearSolids {
  Fields fields;
  Solids solids;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    if (!solids.contain<Real>(cell)) return;
    for (int field = 0; field < fields.count; ++field) *fields.at<Real>(cell, field) = 0;
  }
};

/// Does a step again, for the cells that are near a solid.
struct AdvectNearSolids {
  Advect step;
  Solids solids;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

template <int Dimensions, int Points>
struct AdvectNearSolidsWith : AdvectNearSolids {
  static constexpr int column_axis = 1;
  static constexpr Packs packs{.repeatable = true};

  /// Open water and solid ground need no walk.
  template <class Device>
  FOOTPOINT_INLINE bool pack(const Device& /*device*/, const Index3& first) const {
    using Real = typename Device::Real;
    if (!all(solids.contain<Real>(first))) return !any(solids.are_near<Real>(first));
    for (int tracer = 0; tracer < step.from.count; ++tracer) store(first, tracer, Arrival<Real>{});
    return true;
  }

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& device, const Index3& first, int count) const {
    unsigned near = 0;
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      const Index3 cell = stepped(first, column_axis, lesser(n, count - 1));
      near |= solids.are_near<typename Device::Real>(cell) ? 1U << n : 0;
    }
    FOOTPOINT_NO_UNROLL
    for (int n = 0; near >> n != 0 && n < count; ++n) {
      if ((near >> n & 1) != 0) redo(device, stepped(first, column_axis, n));
    }
  }

  template <class Device>
  FOOTPOINT_INLINE void redo(const Device& device, const Index3& cell) const {
    using Real = typename Device::Real;
    if (solids.contain<Real>(cell)) {
      for (int tracer = 0; tracer < step.from.count; ++tracer) store(cell, tracer, Arrival<Real>{});
      return;
    }

    // Nothing settles out of a solid, so the cell beneath one empties at the rate of settling.
    const int above = step.motion.drift > 0 ? 1 : -1;
    int sheltered = 0;
    Walk<Dimensions, Device> walk(device, solids, cell, step.motion);
    walk.run([&](Index3 at, const Vec3<Real>& /*offset*/) {
      at[Dimensions - 1] += above;
      if (step.motion.drift != 0 && solids.contain<Real>(at)) ++sheltered;
    });
    const auto kept =
        static_cast<Real>(std::exp(-std::fabs(step.motion.drift) * sheltered / walk.pieces()));

    const auto place = split<Dimensions>(walk.offset());
    const Index3 corner = shifted(cell, place.whole);
    const bool clear = stencil_is_clear<Real>(corner);
    const Layout& layout = step.from.layout;
    for (int tracer = 0; tracer < step.from.count; ++tracer) {
      Arrival<Real> result;
      if (clear) {
        const MemoryReader<Real> read{step.from.at<Real>(corner, tracer), layout.row, layout.plane};
        result = arrive<Dimensions, Points, true>(place.fraction, read, step.limits(tracer));
      } else {
        result.value = interpolate_among_solids<Dimensions>(step.from.slice(tracer), solids,
                                                            walk.cell(), walk.within_cell());
      }
      store(cell, tracer, result.times(kept));
    }
  }

  template <class Real>
  FOOTPOINT_INLINE bool stencil_is_clear(const Index3& corner) const {
    constexpr int first = 1 - Points / 2;
    FOOTPOINT_NO_UNROLL
    for (int row = 0; row < (Dimensions == 3 ? Points * Points : Points); ++row) {
      for (int n = 0; n < Points; ++n) {
        const Index3 shift{first + n, first + row % Points,
                           Dimensions == 3 ? first + row / Points : 0};
        if (solids.contain<Real>(shifted(corner, shift))) return false;
      }
    }
    return true;
  }

  template <class Real>
  FOOTPOINT_INLINE void store(const Index3& cell, int tracer, const Arrival<Real>& result) const {
    put(step.to.at<Real>(cell, tracer), result.value);
    step.residuals.store(cell, tracer, 0, result);
  }
};

template <class Launch>
void AdvectNearSolids::specialise(const Launch& launch) const {
  with_constant<2, 3>(step.dimensions, [&]<class Dimensions>(Dimensions) {
    with_constant<2, 4, 6>(step.scheme.points, [&]<class Points>(Points) {
      launch(AdvectNearSolidsWith<Dimensions::value, Points::value>{*this});
    });
  });
}

}  // namespace footpoint
