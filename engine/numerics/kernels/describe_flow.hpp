#pragma once

#include "numerics/kernels/projection.hpp"

namespace footpoint {

/// A solved flow with its ghost cells filled. Gradients are per finest spacing.
struct FlowFields {
  Fields velocity;
  Fields pressure;         ///< half a step ago
  Fields pressure_change;  ///< in the last step
  Solids solids;
  Vec3<double> per_cell;

  /// The rise of a component along an axis, on one of the four edges of a cell that are normal to
  /// both.
  template <class Real>
  FOOTPOINT_INLINE Real rise(int component, int axis, const Index3& cell, int component_side,
                             int axis_side) const {
    const Number<Real>* above = velocity.at<Real>(cell, component) +
                                component_side * velocity.layout.stride(component) +
                                axis_side * velocity.layout.stride(axis);
    return load<Real>(above) - load<Real>(above - velocity.layout.stride(axis));
  }

  /// ∂u_component / ∂x_axis at the centre of the cell.
  template <class Real>
  FOOTPOINT_INLINE Real gradient(int component, int axis, const Index3& cell) const {
    if (greater(component, axis) >= velocity.count) return 0;
    const auto edge = [&](int one, int other) {
      return rise<Real>(component, axis, cell, one, other);
    };
    const Real mean = component == axis
                          ? edge(0, 1)
                          : (edge(0, 0) + edge(0, 1) + edge(1, 0) + edge(1, 1)) * Real{0.25};
    return mean * static_cast<Real>(per_cell[axis]);
  }
};

struct SurveyFlow {
  /// Positions of the sums of |u|² and of |ω|², and of maxima: the divergence, a component, and the
  /// change from cell to cell of a component and of the pressure.
  static constexpr int squares = 0, spins = 2;
  static constexpr int divergence = 1, speed = 2, velocity_jump = 3, pressure_jump = 4;
  using Result = Tally<4, 5>;
  static constexpr Packs packs{.wide = true};

  FlowFields flow;
  Box projected;  ///< the cells that have no outflow face
  FixedPoint fixed;
  Result* result = nullptr;

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const auto solid = flow.solids.contain<Real>(cell);
    const auto in_fluid = [&](Real value) {
      return static_cast<Wide>(select(solid, Real{0}, absolute(value)));
    };
    Wide square = 0;
    Wide spin = 0;
    FOOTPOINT_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (a == flow.velocity.count) break;
      const Index3 above = stepped(cell, a, 1);
      const Wide low = in_fluid(flow.velocity.get<Real>(cell, a));
      const Wide high = in_fluid(flow.velocity.get<Real>(above, a));
      square += (low * low + high * high) * 0.5;
      tally.note(speed, low);
      tally.note(pressure_jump,
                 in_fluid(select(flow.solids.contain<Real>(above), Real{0},
                                 flow.pressure.get<Real>(above) - flow.pressure.get<Real>(cell))));
      Real jump = absolute(flow.rise<Real>(a, a, cell, 0, 1));
      for (int edge = 0; edge < 4 * a; ++edge) {
        const int b = edge >> 2;
        const Real one = flow.rise<Real>(a, b, cell, edge & 1, edge >> 1 & 1);
        const Real other = flow.rise<Real>(b, a, cell, edge >> 1 & 1, edge & 1);
        const Wide curl = in_fluid(one * static_cast<Real>(flow.per_cell[b]) -
                                   other * static_cast<Real>(flow.per_cell[a]));
        spin += curl * curl * 0.25;
        jump = greater(jump, greater(absolute(one), absolute(other)));
      }
      tally.note(velocity_jump, in_fluid(jump));
    }
    fixed.add(square, &tally.sum[squares]);
    fixed.add(spin, &tally.sum[spins]);
    tally.note_magnitude(greater(square, spin));
    const Real counted =
        of_each_cell<Real>(cell, [&](const Index3& at) { return projected.contains(at) ? 1 : 0; });
    tally.note(divergence,
               in_fluid(counted * cell_divergence<Real>(flow.velocity, flow.per_cell, cell)));
  }
};

enum class FlowQuantity : std::uint8_t {
  vorticity_x,
  vorticity_y,
  vorticity_z,
  vorticity,  ///< its size in 3D, and its z component in 2D
  q_criterion,
  pressure
};

/// Writes a quantity at cell centres to a dense buffer, with NaN in solids.
struct PackFlow {
  FlowFields flow;
  FlowQuantity quantity = FlowQuantity::pressure;
  double spacing = 1;  ///< the finest
  double zero_pressure = 0;
  void* buffer = nullptr;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    static_cast<Real*>(buffer)[Box{{}, flow.pressure.layout.cells}.number_of(cell)] =
        flow.solids.contain<Real>(cell) ? NAN : static_cast<Real>(value<Real>(cell));
  }

  template <class Real>
  FOOTPOINT_INLINE double value(const Index3& cell) const {
    if (quantity == FlowQuantity::pressure)
      return flow.pressure.get<Real>(cell) + flow.pressure_change.get<Real>(cell) / 2 -
             zero_pressure;
    // Q = (|Ω|² - |S|²) / 2 = -Σ ∂ᵢuⱼ ∂ⱼuᵢ / 2
    double q = 0;
    double square = 0;
    double spin = 0;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double stretch = flow.gradient<Real>(axis, axis, cell) / spacing;
      const double one = flow.gradient<Real>((axis + 2) % 3, (axis + 1) % 3, cell) / spacing;
      const double other = flow.gradient<Real>((axis + 1) % 3, (axis + 2) % 3, cell) / spacing;
      spin = one - other;
      if (static_cast<int>(quantity) == axis) return spin;
      square += spin * spin;
      q -= stretch * stretch / 2 + one * other;
    }
    if (quantity == FlowQuantity::q_criterion) return q;
    return flow.velocity.count == 2 ? spin : std::sqrt(square);
  }
};

}  // namespace footpoint
