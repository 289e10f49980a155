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

/// Lagrange interpolation at t in [0, 1] through the nodes 1 - Points/2 ... Points/2, written
/// q(t) = q₀ + Σ wₙ (qₙ - q₀) so that a constant stays exactly constant.
template <int Points, class Real>
class LagrangeWeights {
 public:
  static constexpr int first_node = 1 - Points / 2;

  LagrangeWeights() = default;

  FOOTPOINT_INLINE explicit LagrangeWeights(Real t) {
    // w₁ comes from Σ n wₙ = t. Its own product rounds near 1, which would bias a slow drift.
    Real moment = 0;
    FOOTPOINT_UNROLL
    for (int node = first_node; node <= Points / 2; ++node) {
      if (node == 0 || node == 1) continue;
      weight_[node - first_node] = basis(node, t);
      moment = multiply_add(static_cast<Real>(node), weight_[node - first_node], moment);
    }
    weight_[1 - first_node] = Points == 2 ? t : t - moment;
  }

  /// `values[n]` belongs to node `first_node + n`.
  FOOTPOINT_INLINE Real apply(const Real (&values)[Points]) const {
    const Real base = values[-first_node];
    if constexpr (Points == 2) {
      return multiply_add(weight_[1], values[1] - base, base);
    } else {
      Real change = weight_[0] * (values[0] - base);
      FOOTPOINT_UNROLL
      for (int n = 1; n < Points; ++n) {
        if (n != -first_node) change = multiply_add(weight_[n], values[n] - base, change);
      }
      return base + change;
    }
  }

 private:
  FOOTPOINT_INLINE static Real basis(int node, Real t) {
    Real numerator = 1;
    int denominator = 1;
    FOOTPOINT_UNROLL
    for (int other = first_node; other <= Points / 2; ++other) {
      if (other == node) continue;
      numerator *= t - static_cast<Real>(other);
      denominator *= node - other;
    }
    return numerator * (Real{1} / static_cast<Real>(denominator));
  }

  Real weight_[Points]{};
};

/// The tensor product of Lagrange weights. `read(shift)` gives the value `shift` cells from the
/// lower corner of the cell that holds the point.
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
    return along<Dimensions - 1>(read, {});
  }

 private:
  using Weights = LagrangeWeights<Points, Real>;

  template <int Axis, class Read>
  FOOTPOINT_INLINE Real along(const Read& read, Index3 shift) const {
    Real values[Points];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Points; ++n) {
      shift[Axis] = Weights::first_node + n;
      if constexpr (Axis == 0) {
        values[n] = read(shift);
      } else {
        values[n] = along<Axis - 1>(read, shift);
      }
    }
    return weights_[Axis].apply(values);
  }

  Weights weights_[Dimensions];
};

/// Reads a stencil from a field in memory.
template <class Real>
struct MemoryReader {
  const Number<Real>* corner;
  int row;
  int plane;

  FOOTPOINT_INLINE Real operator()(const Index3& shift) const {
    return load<Real>(corner + (shift[2] * plane + shift[1] * row) + shift[0]);
  }
};

/// A stencil's values, held in registers. In smooth flow the next cell along the last axis has the
/// same stencil moved on by one layer, so only that layer is read.
template <int Dimensions, int Points, class Real>
class Window {
 public:
  template <class Read>
  FOOTPOINT_INLINE void load(const Read& read, bool moved_by_one_layer) {
    FOOTPOINT_UNROLL
    for (int layer = 0; layer < Points - 1; ++layer) {
      FOOTPOINT_UNROLL
      for (int n = 0; n < layer_size; ++n) values_[layer][n] = values_[layer + 1][n];
    }
    load_layer(read, Points - 1);
    if (moved_by_one_layer) return;
    FOOTPOINT_UNROLL
    for (int layer = 0; layer < Points - 1; ++layer) load_layer(read, layer);
  }

  FOOTPOINT_INLINE Real operator()(const Index3& shift) const {
    const int row = Dimensions == 3 ? shift[1] - first_node : 0;
    return values_[shift[Dimensions - 1] - first_node][row * Points + shift[0] - first_node];
  }

 private:
  static constexpr int first_node = 1 - Points / 2;
  static constexpr int layer_size = Dimensions == 3 ? Points * Points : Points;

  template <class Read>
  FOOTPOINT_INLINE void load_layer(const Read& read, int layer) {
    FOOTPOINT_UNROLL
    for (int n = 0; n < layer_size; ++n) {
      const Index3 across{first_node + n % Points, first_node + n / Points, 0};
      values_[layer][n] = read(with_index(across, Dimensions - 1, first_node + layer));
    }
  }

  Real values_[Points][layer_size]{};
};

}  // namespace footpoint
