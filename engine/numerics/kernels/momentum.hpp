#pragma once

#include "numerics/assignment.hpp"
#include "numerics/formula.hpp"
#include "numerics/solids.hpp"
#include "numerics/tally.hpp"

// Each kernel takes one component of a solved velocity, which lies on the low faces along `axis`.

namespace footpoint {

/// start + Σₐ spreadₐ δₐ² u, with no slip at solids.
template <class Real>
FOOTPOINT_INLINE Real add_viscous(Real start, const Fields& u, const Vec3<double>& spread,
                                  const Solids& solids, int axis, const Index3& cell) {
  const Number<Real>* here = u.at<Real>(cell);
  const Real own = load<Real>(here);
  FOOTPOINT_UNROLL
  for (int along = 0; along < 3; ++along) {
    const auto rise = [&](int side) {
      Real other = load<Real>(here + side * u.layout.stride(along));
      if (solids.mask.data != nullptr && along != axis) {
        // A face between two solid cells is a mirror image, which puts the wall midway.
        const Index3 beside = stepped(cell, along, side);
        other =
            select(solids.contain<Real>(beside) & solids.contain<Real>(stepped(beside, axis, -1)),
                   -own, other);
      }
      return other - own;
    };
    start = multiply_add(static_cast<Real>(spread[along]), rise(-1) + rise(1), start);
  }
  return start;
}

/// Sets a field to a formula that may name tracers.
struct EvaluateForce {
  static constexpr Packs packs{.wide = true, .repeatable = true};

  Formula formula;
  Fields tracers;
  Fields force;
  int dimensions = 3;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    Wide products[1];
    dimensions == 2 ? formula.column<2, false>(cell, products)
                    : formula.column<3, false>(cell, products);
    const Wide rest = run_program<Wide>(formula.remainder, [&](const Instruction& instruction) {
      return instruction.op == Op::tracer ? load<Wide>(tracers.at<Real>(cell, instruction.table))
                                          : Formula::TableLoader<Wide>{&formula, cell}(instruction);
    });
    put(force.at<Real>(cell), static_cast<Real>(products[0] + rest));
  }
};

/// to = from + duration · (force - ∇p) + Σₐ spreadₐ δₐ² from
struct Accelerate : Assignment<Accelerate> {
  Fields to;
  Fields from;
  Fields pressure;
  Fields force;  ///< at cell centres; it may have no data
  Solids solids;
  int axis = 0;
  double duration = 0;
  double per_length = 0;
  Vec3<double> spread;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    const Index3 below = stepped(cell, axis, -1);
    Real push =
        (pressure.get<Real>(below) - pressure.get<Real>(cell)) * static_cast<Real>(per_length);
    if (force.data != nullptr) push += (force.get<Real>(below) + force.get<Real>(cell)) * Real{0.5};
    Real change = static_cast<Real>(duration) * push;
    if (spread[0] > 0) change = add_viscous(change, from, spread, solids, axis, cell);
    return select(solids.close<Real>(cell, axis), Real{0}, from.get<Real>(cell) + change);
  }
};

/// One Chebyshev iteration for u - Σₐ spreadₐ δₐ² u = given.
struct RelaxViscous : Assignment<RelaxViscous, Reads::its_target> {
  Fields to;
  Fields newer;
  Fields older;
  Fields given;
  Solids solids;
  int axis = 0;
  Vec3<double> spread;
  double step = 1;
  double momentum = 1;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    const Real own = newer.get<Real>(cell);
    const Real residual =
        add_viscous(given.get<Real>(cell) - own, newer, spread, solids, axis, cell);
    const Real last = older.get<Real>(cell);
    const Real change = multiply_add(static_cast<Real>(step), residual, own - last);
    return select(solids.close<Real>(cell, axis), Real{0},
                  multiply_add(static_cast<Real>(momentum), change, last));
  }
};

/// Interpolates the component to cell centres, by a cubic, and measures it against the last step.
struct CentreVelocity {
  static constexpr Packs packs{.wide = true, .streams = true};
  /// Positions of two sums of squares, and of the largest speed up to `horizon`.
  static constexpr int squares = 0, changes = 2, fastest = 1;
  using Result = Tally<4, 2>;

  Fields faces;
  Fields centres;
  Fields previous;
  Solids solids;
  int axis = 0;
  double horizon = 0;  ///< in steps
  FixedPoint fixed;
  Result* result = nullptr;

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const Number<Real>* low = faces.at<Real>(cell);
    const auto face = [&](int n) { return load<Real>(low + n * faces.layout.stride(axis)); };
    const Real inner = face(0) + face(1);
    const Real centre =
        select(solids.contain<Real>(cell), Real{0},
               multiply_add(inner - (face(-1) + face(2)), Real{0.0625}, inner * Real{0.5}));
    put(centres.at<Real>(cell), centre);
    const auto now = static_cast<Wide>(centre);
    const Wide change = now - static_cast<Wide>(previous.get<Real>(cell));
    fixed.add(now * now, &tally.sum[squares]);
    fixed.add(change * change, &tally.sum[changes]);
    tally.note_magnitude(greater(now * now, change * change));
    tally.note(fastest, greater(absolute(now), absolute(now + horizon * change)));
  }
};

}  // namespace footpoint
