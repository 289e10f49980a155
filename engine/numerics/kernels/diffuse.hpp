#pragma once

#include "numerics/dispatch.hpp"
#include "numerics/metrics.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// One stage of exp(z (A - 1)) q = Σ cₖ Tₖ(A) q, where z (A - 1) is κ dt times the discrete
/// Laplacian and the eigenvalues of A lie in [-1, 1]. It is Clenshaw's recurrence, for the
/// deviation e from what a constant would give:
///   eₖ = factor · (β (A - 1) q + A eₖ₊₁) - eₖ₊₂,  with factor 2, or 1 in the last stage,
/// which gives the result as q + e₀. A constant therefore stays exactly constant.
struct DiffusionStage {
  Fields tracer;
  Fields newer;  ///< eₖ₊₁; 0 if it has no data
  Fields older;  ///< eₖ₊₂, replaced by eₖ
  bool older_is_zero = false;
  Solids solids;
  Vec3<double> weight;  ///< of each neighbour in A
  double beta = 0;
  double factor = 2;
  int dimensions = 3;
  Metrics metrics;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

template <int Dimensions, bool Obstructed, bool Even>
struct DiffusionStageWith : DiffusionStage {
  static constexpr int column_axis = Dimensions - 1;
  static constexpr Packs packs{};

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& /*device*/, const Index3& first, int count) const {
    using Real = typename Device::Real;
    const int stride = Dimensions == 3 ? tracer.layout.plane : tracer.layout.row;
    const Number<Real>* mask = Obstructed ? solids.mask.at<Real>(first) : nullptr;
    Number<Real>* target = older.at<Real>(first);
    Real result[Length];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      const int place = lesser(n, count - 1) * stride;
      const Index3 cell = with_index(first, column_axis, first[column_axis] + lesser(n, count - 1));
      Real sum = static_cast<Real>(beta) * spread<Real>(tracer.at<Real>(first), mask, place, cell);
      if (newer.data != nullptr)
        sum += load<Real>(newer.at<Real>(first) + place) +
               spread<Real>(newer.at<Real>(first), mask, place, cell);
      result[n] =
          static_cast<Real>(factor) * sum - (older_is_zero ? 0 : load<Real>(target + place));
      if (Obstructed)
        result[n] = select(load<Real>(mask + place) == Solids::solid, Real{0}, result[n]);
    }
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (n < count) put(target + n * stride, result[n]);
    }
  }

  /// (A - 1) f. Nothing passes a solid, nor an outer face, whose ghost cell copies the edge.
  template <class Real>
  FOOTPOINT_INLINE Real spread(const Number<Real>* field, const Number<Real>* mask, int place,
                               const Index3& cell) const {
    const auto difference = [&](int other) {
      const Real rise = load<Real>(field + other) - load<Real>(field + place);
      return Obstructed ? select(load<Real>(mask + other) == Solids::solid, Real{0}, rise) : rise;
    };
    Real sum = 0;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      const int step = tracer.layout.distance(with_index({}, axis, 1));
      Real below = difference(place - step);
      Real above = difference(place + step);
      if constexpr (!Even) {
        below *=
            of_each_cell<Real>(cell, [&](const Index3& at) { return metrics.link(axis, 0, at); });
        above *=
            of_each_cell<Real>(cell, [&](const Index3& at) { return metrics.link(axis, 1, at); });
      }
      sum = multiply_add(static_cast<Real>(weight[axis]), below + above, sum);
    }
    return sum;
  }
};

template <class Launch>
void DiffusionStage::specialise(const Launch& launch) const {
  with_constant<2, 3>(dimensions, [&]<class Dimensions>(Dimensions) {
    with_constant<0, 1>(metrics.even() ? 1 : 0, [&]<class Even>(Even) {
      solids.mask.data != nullptr
          ? launch(DiffusionStageWith<Dimensions::value, true, Even::value == 1>{*this})
          : launch(DiffusionStageWith<Dimensions::value, false, Even::value == 1>{*this});
    });
  });
}

/// Adds the last stage to the tracer. The exact result is within range, so the clip only removes
/// rounding.
struct FinishDiffusion {
  static constexpr Packs packs{.streams = true};

  Fields tracer;
  Fields change;
  Range range;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    put(tracer.at<Real>(cell), sum_within(tracer.get<Real>(cell), change.get<Real>(cell), range));
  }
};

}  // namespace footpoint
