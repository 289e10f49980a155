#pragma once

#include "numerics/grid.hpp"
#include "numerics/metrics.hpp"
#include "numerics/program.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

enum class FlowFace : std::uint8_t { no_slip, free_slip, inflow, outflow };

/// Sets one component of a solved velocity on and beyond one outer face of the grid. It reads only
/// values within the grid, which may be in ghost cells.
struct FillFlowGhosts {
  Fields field;
  Block block;
  Vec3<Ruler> rulers;
  Solids solids;
  int component = 0;
  int axis = 0;
  int side = 0;
  FlowFace kind = FlowFace::no_slip;
  Program given;  ///< the component on the face; 0 if empty
  double time = 0;
  /// Whether fluid that enters through an outflow face comes from rest. Without that, an inward jet
  /// would feed itself.
  bool enters_from_rest = false;
  /// If it has data, the field holds -impulse · δp, which an outflow face has at its own gradient.
  Fields pressure;
  double impulse = 0;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& ghost) const {
    using Real = typename Device::Real;
    *field.at<Real>(ghost) =
        static_cast<Real>(component == axis ? normal<Real>(ghost) : tangential<Real>(ghost));
  }

  template <class Real>
  FOOTPOINT_INLINE double normal(const Index3& ghost) const {
    const int count = block.grid.cells[axis];
    const int index = block.first[axis] + index_along(ghost, axis);
    if (kind == FlowFace::inflow) return prescribed<Real>(ghost);
    if (kind == FlowFace::outflow) return leaving<Real>(ghost);
    const int image = side == 0 ? -index : 2 * count - index;
    return image <= 0 || image >= count ? 0 : -field.get<Real>(at(ghost, image));
  }

  template <class Real>
  FOOTPOINT_INLINE double tangential(const Index3& ghost) const {
    const int count = block.grid.cells[axis];
    const int index = block.first[axis] + index_along(ghost, axis);
    if (kind == FlowFace::inflow) return prescribed<Real>(ghost);
    const int image = side == 0 ? -1 - index : 2 * count - 1 - index;
    const double inside = field.get<Real>(
        at(ghost, clamped(kind == FlowFace::outflow ? index : image, 0, count - 1)));
    return kind == FlowFace::no_slip ? 2 * prescribed<Real>(ghost) - inside : inside;
  }

  template <class Real>
  FOOTPOINT_INLINE double leaving(const Index3& ghost) const {
    const int last = block.grid.cells[axis] - 1;
    const Index3 face = at(ghost, side == 0 ? 1 : last);
    const double inner = field.get<Real>(face);
    if (enters_from_rest) return side == 0 ? lesser(inner, 0.0) : greater(inner, 0.0);
    if (pressure.data == nullptr || solids.close<Real>(face, axis)) return inner;
    const double above = pressure.get<Real>(face);
    const double below = pressure.get<Real>(stepped(face, axis, -1));
    // The pressure is 0 on the face, half a cell from the last centre.
    return inner + impulse * (above - below - (side == 0 ? 2 * below : -2 * above));
  }

  template <class Real>
  FOOTPOINT_INLINE double prescribed(const Index3& ghost) const {
    if (given.length == 0 || solids.contain<Real>(ghost)) return 0;
    Event place{0, 0, 0, time};
    FOOTPOINT_UNROLL
    for (int n = 0; n < 3; ++n) {
      const double across = block.global_index(n, ghost[n]) - (n == component ? 0.5 : 0);
      place.variable[n] = rulers[n].at(n == axis ? side * block.grid.cells[n] - 0.5 : across);
    }
    return run_program<double>(given, place);
  }

  FOOTPOINT_INLINE Index3 at(const Index3& ghost, int global_index) const {
    return with_index(ghost, axis, global_index - block.first[axis]);
  }
};

}  // namespace footpoint
