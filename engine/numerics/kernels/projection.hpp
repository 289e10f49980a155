#pragma once

#include "numerics/assignment.hpp"
#include "numerics/laplacian.hpp"
#include "numerics/solids.hpp"
#include "numerics/tally.hpp"

namespace footpoint {

/// h div u, where `per_cell` is the finest spacing h over each axis's own.
template <class Real>
FOOTPOINT_INLINE Real cell_divergence(const Fields& velocity, const Vec3<double>& per_cell,
                                      const Index3& cell) {
  Real sum = 0;
  FOOTPOINT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == velocity.count) break;
    const Number<Real>* low = velocity.at<Real>(cell, axis);
    const Real rise = load<Real>(low + velocity.layout.stride(axis)) - load<Real>(low);
    sum = multiply_add(static_cast<Real>(per_cell[axis]), rise, sum);
  }
  return sum;
}

/// Sets the right side of the pressure's equation to -h div u.
struct Diverge {
  static constexpr Packs packs{.wide = true, .streams = true};
  static constexpr int residual = 0, speed = 1;
  using Result = Maxima<2>;

  Fields to;
  Fields velocity;
  Vec3<double> per_cell;
  Result* result = nullptr;

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const Real divergence = cell_divergence<Real>(velocity, per_cell, cell);
    Real fastest = absolute(divergence);
    for (int axis = 0; axis < velocity.count; ++axis)
      fastest = greater(fastest, absolute(velocity.get<Real>(cell, axis)));
    put(to.at<Real>(cell), -divergence);
    tally.note(residual, static_cast<Wide>(absolute(divergence)));
    tally.note(speed, static_cast<Wide>(fastest));
  }
};

/// Σ left · right, or Σ left · A left if `right` has no data.
struct Dot {
  static constexpr Packs packs{.wide = true, .streams = true};
  using Result = Tally<2, 1>;

  Fields left;
  Fields right;
  Laplacian laplacian;
  FixedPoint fixed;
  Result* result = nullptr;

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    using Wide = Like<Real, double>;
    const Real other =
        right.data != nullptr ? right.get<Real>(cell) : laplacian.row<Real>(left, cell).product;
    const Wide term = static_cast<Wide>(left.get<Real>(cell)) * static_cast<Wide>(other);
    fixed.add(term, tally.sum);
    tally.note_magnitude(absolute(term));
  }
};

/// A step of conjugate gradients: x += length · d and r -= length · A d. Finds the largest |r|.
struct Descend {
  static constexpr Packs packs{.wide = true, .streams = true};
  using Result = Maxima<1>;

  Fields solution;
  Fields residual;
  Fields direction;
  Laplacian laplacian;
  double length = 0;
  bool from_zero = false;
  Result* result = nullptr;

  template <class Device, class Total>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell,
                                   Total& tally) const {
    using Real = typename Device::Real;
    const auto far = static_cast<Real>(length);
    const Real start = from_zero ? Real{0} : solution.get<Real>(cell);
    const Real reached = multiply_add(far, direction.get<Real>(cell), start);
    const Real left =
        multiply_add(-far, laplacian.row<Real>(direction, cell).product, residual.get<Real>(cell));
    put(solution.at<Real>(cell), reached);
    put(residual.at<Real>(cell), left);
    tally.note(0, static_cast<Like<Real, double>>(absolute(left)));
  }
};

/// Takes the gradient of a potential from one component.
struct SubtractGradient : Assignment<SubtractGradient, Reads::its_target> {
  Fields to;
  Fields potential;
  Solids solids;
  int axis = 0;
  double per_cell = 1;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    const Number<Real>* above = potential.at<Real>(cell);
    const Real drop = load<Real>(above - potential.layout.stride(axis)) - load<Real>(above);
    return select(solids.close<Real>(cell, axis), Real{0},
                  multiply_add(static_cast<Real>(per_cell), drop, to.get<Real>(cell)));
  }
};

}  // namespace footpoint
