#pragma once

#include "numerics/fields.hpp"

namespace footpoint {

/// An offset from a cell as whole cells plus a fraction in [0, 1].
template <class Real>
struct SplitOffset {
  Vec3<Like<Real, int>> whole;
  Vec3<Real> fraction;
};

template <int Dimensions, class Real>
FOOTPOINT_INLINE SplitOffset<Real> split(const Vec3<Real>& offset) {
  SplitOffset<Real> result;
  FOOTPOINT_UNROLL
  for (int axis = 0; axis < Dimensions; ++axis) {
    const Real below = rounded_down(offset[axis]);
    result.whole[axis] = static_cast<Like<Real, int>>(below);
    result.fraction[axis] = offset[axis] - below;
  }
  return result;
}

/// The weights of Lagrange interpolation at t in [0, 1], for the nodes 1 - Points/2 ... Points/2.
template <int Points, class Real>
class LagrangeWeights {
 public:
  static constexpr int first_node = 1 - Points / 2;

  LagrangeWeights() = default;

  FOOTPOINT_INLINE explicit LagrangeWeights(Real t) {
    // w₁ comes from Σ n wₙ = t. Its own product rounds near 1, which would bias a slow drift.
    Real next = t;
    Real own = 1 - t;
    FOOTPOINT_UNROLL
    for (int node = first_node; node <= Points / 2; ++node) {
      if (node == 0 || node == 1) continue;
      const Real weight = weight_[node - first_node] = outer_basis(node, t);
      next = multiply_add(static_cast<Real>(-node), weight, next);
      own = multiply_add(static_cast<Real>(node - 1), weight, own);
    }
    weight_[-first_node] = own;
    weight_[1 - first_node] = next;
  }

  FOOTPOINT_INLINE Real operator[](int node) const { return weight_[node - first_node]; }

 private:
  /// Π (t - m) / (node - m) over the other nodes, in pairs: (m - t)(t - 1 + m) = m(m - 1) + t(1 -
  /// t).
  FOOTPOINT_INLINE static Real outer_basis(int node, Real t) {
    const int mirror = 1 - node;
    Real product = t * (1 - t);
    int denominator = -node * (node - 1) * (node - mirror);
    FOOTPOINT_UNROLL
    for (int other = 2; other <= Points / 2; ++other) {
      if (other == node || other == mirror) continue;
      product *= static_cast<Real>(other * (other - 1)) + t * (1 - t);
      denominator *= (other - node) * (node - 1 + other);
    }
    const Number<Real> scale = Number<Real>{1} / static_cast<Number<Real>>(denominator);
    return product * multiply_add(t, Real{scale}, Real{static_cast<Number<Real>>(-mirror) * scale});
  }

  Real weight_[Points]{};
};

/// A value less that at the origin of its row, or failing that of its layer or of the stencil.
template <class Read>
FOOTPOINT_INLINE auto rise_to(const Read& read, const Index3& shift) {
  const int axis = shift[0] != 0 ? 0 : shift[1] != 0 ? 1 : 2;
  return read(shift) - read(with_index(shift, axis, 0));
}

/// The tensor product of Lagrange weights. `read(shift)` gives the value `shift` cells from the
/// lower corner of the cell that holds the point. Only differences are weighted, so a constant
/// stays exactly constant.
template <int Dimensions, int Points, class Real>
class Stencil {
 public:
  Stencil() = default;

  FOOTPOINT_INLINE explicit Stencil(const Vec3<Real>& fraction) {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) weights_[axis] = Weights(fraction[axis]);
  }

  template <class Read>
  FOOTPOINT_INLINE Real interpolate(const Read& read) const {
    if constexpr (Points == 2) {
      return blend<Dimensions - 1>(read, {});
    } else {
      return read(Index3{}) + change<Dimensions - 1>(read, {}, 0);
    }
  }

 private:
  using Weights = LagrangeWeights<Points, Real>;

  template <int Axis, class Read>
  FOOTPOINT_INLINE Real blend(const Read& read, const Index3& shift) const {
    if constexpr (Axis < 0) {
      return read(shift);
    } else {
      const Real low = blend<Axis - 1>(read, shift);
      const Real high = blend<Axis - 1>(read, with_index(shift, Axis, 1));
      return multiply_add(weights_[Axis][1], high - low, low);
    }
  }

  /// `sum`, plus the interpolant along the axes up to `Axis`, less the value at `origin`.
  template <int Axis, class Read>
  FOOTPOINT_INLINE Real change(const Read& read, const Index3& origin, Real sum) const {
    FOOTPOINT_UNROLL
    for (int node = Weights::first_node; node <= Points / 2; ++node) {
      if (Axis == 0 && node == 0) continue;
      const Index3 shift = with_index(origin, Axis, node);
      Real rise = node == 0 ? Real{0} : Real{rise_to(read, shift)};
      if constexpr (Axis > 0) rise = change<Axis - 1>(read, shift, rise);
      sum = multiply_add(weights_[Axis][node], rise, sum);
    }
    return sum;
  }

  Weights weights_[Dimensions];
};

/// Reads a stencil from a field in memory.
template <class Real>
struct MemoryReader {
  const Number<Real>* corner;
  int row;
  int plane;

  FOOTPOINT_INLINE MemoryReader moved(const Index3& shift) const {
    return {corner + (shift[2] * plane + shift[1] * row + shift[0]), row, plane};
  }

  FOOTPOINT_INLINE Real operator()(const Index3& shift) const {
    return load<Real>(corner + std::ptrdiff_t{shift[2]} * plane + std::ptrdiff_t{shift[1]} * row +
                      shift[0]);
  }
};

}  // namespace footpoint
