#pragma once

#include "numerics/arrival.hpp"
#include "numerics/dispatch.hpp"
#include "numerics/fault.hpp"
#include "numerics/trajectory.hpp"

namespace footpoint {

struct Scheme {
  int points = 4;  ///< per axis: 2 is linear, 4 cubic, 6 quintic
  int stages = 2;  ///< of the Runge-Kutta trajectory
  bool limiter = true;

  bool clips() const { return limiter && points > 2; }
};

/// One semi-Lagrangian step of tracers that share a trajectory:
///   q(x, t + dt) = q(departure point of x, t).
struct Advect {
  Fields from;
  Fields to;
  Residuals residuals;
  Motion motion;
  Scheme scheme;
  const Range* ranges = nullptr;  ///< of these tracers
  FaultSink faults;
  /// Periodic ghost cells to fill at each end of a row; uncorrected linear only.
  int wrap_depth = 0;
  int dimensions = 3;  ///< 2 on a 3D grid keeps each layer to itself

  FOOTPOINT_INLINE const Range* limits(int tracer) const {
    return scheme.limiter ? ranges + tracer : nullptr;
  }

  template <class Launch>
  void specialise(const Launch& launch) const;
};

/// `simple` is one tracer and rk2. Knowing that frees registers for the commonest case.
enum AdvectKind : std::uint8_t { simple, general, resampled };

template <int Dimensions, int Points, bool Corrected, int Kind>
struct AdvectWith : Advect {
  static constexpr int column_axis = Dimensions - 1;
  static constexpr int points = Points;
  static constexpr bool lean = Kind == simple && !Corrected;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& device, const Index3& first, int count) const {
    using Real = typename Device::Real;
    int corner[Length];
    Vec3<Real> fraction[Length];
    depart(device, first, count, corner, fraction);

    // Linear stores a column at once, so that no store holds up the loads that follow it.
    constexpr int batch = Points == 2 ? Length : 1;  // NOLINT(bugprone-branch-clone)
    for (int tracer = 0; tracer < (Kind == simple ? 1 : from.count); ++tracer) {
      const Real* source = from.at<Real>(first, tracer);
      Window<Dimensions, Points, Real> window;
      Arrival<Real> result[batch];
      int first_fault = Length;
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        recompute_from(corner[n]);
        for (Real& part : fraction[n].along) recompute_from(part);
        window.load(MemoryReader<Real>{source + corner[n], from.layout.row, from.layout.plane},
                    n > 0 && corner[n] == corner[greater(n - 1, 0)] + stride());
        result[n % batch] =
            arrive<Dimensions, Points, Corrected>(fraction[n], window, limits(tracer));
        if (!is_finite(result[n % batch].value)) first_fault = lesser(first_fault, n);
        if ((n + 1) % batch == 0) store(first, tracer, n + 1 - batch, count, result);
      }
      if (first_fault < Length) {
        faults.report(device, FaultSink::tracer_not_finite + from.first + tracer,
                      with_index(first, column_axis, first[column_axis] + first_fault));
      }
    }
  }

  /// What follows `depart` for a pack. Returns false if its cells must be taken singly.
  template <class Real>
  FOOTPOINT_INLINE bool arrive_at(const Index3& first, const Like<Real, int>& corner,
                                  const Vec3<Real>& fraction) const {
    for (int tracer = 0; tracer < (Kind == simple ? 1 : from.count); ++tracer) {
      const auto result = at_distance(corner, [&](int distance) {
        const MemoryReader<Real> read{from.at<Real>(first, tracer) + distance, from.layout.row,
                                      from.layout.plane};
        return arrive<Dimensions, Points, Corrected>(fraction, read, limits(tracer));
      });
      if (!all(is_finite(result.value))) return false;
      auto* target = to.at<Real>(first, tracer);
      put(target, result.value);
      if constexpr (Corrected) residuals.store(first, tracer, 0, result);
      if constexpr (!Corrected && Points == 2) {
        const int length = to.layout.cells[0];
        for (int n = 0; n < lesser(Real::width, wrap_depth - first[0]); ++n)
          target[n + length] = target[n];
        for (int n = greater(0, length - wrap_depth - first[0]); n < Real::width; ++n)
          target[n - length] = target[n];
      }
    }
    return true;
  }

  template <int Length, class Device, class Whole, class Real>
  FOOTPOINT_INLINE void depart(const Device& device, const Index3& first, int count,
                               Whole (&corner)[Length], Vec3<Real> (&fraction)[Length]) const {
    const auto depart_in = [&](const auto& velocity) {
      if (Kind == simple || scheme.stages == 2) {
        depart_by<2>(velocity, first, count, corner, fraction);
      } else {
        depart_by<4>(velocity, first, count, corner, fraction);
      }
    };
    if constexpr (Kind == resampled) {
      depart_in(Sampler<Device>{device, motion.refinement});
    } else {
      depart_in(device);
    }
  }

  /// Cells past the end repeat the last one. With no branch, all fetches are in flight together.
  template <int Stages, int Length, class Device, class Whole, class Real>
  FOOTPOINT_INLINE void depart_by(const Device& device, const Index3& first, int count,
                                  Whole (&corner)[Length], Vec3<Real> (&fraction)[Length]) const {
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      const int place = lesser(n, count - 1);
      const Index3 cell = with_index(first, column_axis, first[column_axis] + place);
      const auto offset = split<Dimensions>(trace<Dimensions, Stages>(device, cell, motion));
      corner[n] = place * stride() + from.layout.distance(offset.whole);
      fraction[n] = offset.fraction;
    }
  }

  template <int Batch, class Real>
  FOOTPOINT_INLINE void store(const Index3& first, int tracer, int start, int count,
                              const Arrival<Real> (&result)[Batch]) const {
    Real* target = to.at<Real>(first, tracer) + start * stride();
    FOOTPOINT_UNROLL
    for (int n = 0; n < Batch; ++n) {
      if (start + n >= count) continue;
      target[n * stride()] = result[n].value;
      if constexpr (Corrected) {
        residuals.store(first, tracer, (start + n) * stride(), result[n]);
      }
    }
    if constexpr (!Corrected && Points == 2) {
      const int length = to.layout.cells[0];
      if (first[0] >= wrap_depth && first[0] < length - wrap_depth) return;
      target += first[0] < wrap_depth ? length : -length;
      FOOTPOINT_UNROLL
      for (int n = 0; n < Batch; ++n) {
        if (start + n < count) target[n * stride()] = result[n].value;
      }
    }
  }

  FOOTPOINT_INLINE int stride() const {
    return Dimensions == 3 ? from.layout.plane : from.layout.row;
  }
};

template <class Launch>
void Advect::specialise(const Launch& launch) const {
  int kind = from.count == 1 && scheme.stages == 2 ? simple : general;
  if (!motion.refinement.on_centres()) kind = resampled;
  with_constant<2, 3>(dimensions, [&]<class Dimensions>(Dimensions) {
    with_constant<2, 4, 6>(scheme.points, [&]<class Points>(Points) {
      with_constant<simple, general, resampled>(kind, [&]<class Kind>(Kind) {
        constexpr bool worth_it =
            Kind::value != simple || (Dimensions::value == 3 && Points::value < 6);
        constexpr int used = worth_it ? Kind::value : general;
        residuals.slack.data != nullptr
            ? launch(AdvectWith<Dimensions::value, Points::value, true, used>{*this})
            : launch(AdvectWith<Dimensions::value, Points::value, false, used>{*this});
      });
    });
  });
}

}  // namespace footpoint
