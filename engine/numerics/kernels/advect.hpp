#pragma once

#include "numerics/arrival.hpp"
#include "numerics/dispatch.hpp"
#include "numerics/fault.hpp"
#include "numerics/trajectory.hpp"
#include "numerics/window.hpp"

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
/// `staggered` is one component of a flow, with no limiter or correction.
enum AdvectKind : std::uint8_t { simple, general, refined, staggered };

template <int Dimensions, int Points, bool Corrected, int Kind>
struct AdvectWith : Advect {
  static constexpr int column_axis = Dimensions - 1;
  static constexpr int points = Points;
  static constexpr int kind = Kind;
  static constexpr bool corrected = Corrected;
  static constexpr bool lean = Kind == simple && !Corrected;

  template <int Length, class Device>
  FOOTPOINT_INLINE void column(const Device& device, const Index3& first, int count) const {
    using Real = typename Device::Real;
    Vec3<Real> offset[Length];
    depart(device, first, count, offset);

    for (int tracer = 0; tracer < tracers(); ++tracer)
      arrive_column<Length, (Length > 1)>(device, first, count, tracer, offset,
                                          reader_at<Real>(first, tracer));
  }

  FOOTPOINT_INLINE int tracers() const {
    return Kind == simple || Kind == staggered ? 1 : from.count;
  }

  template <class Real>
  FOOTPOINT_INLINE MemoryReader<Real> reader_at(const Index3& cell, int tracer) const {
    return {from.at<Real>(cell, tracer), from.layout.row, from.layout.plane};
  }

  /// What follows `depart` for one tracer of a column. `around` reads it from `first`, wherever the
  /// backend holds it. Cells are unrolled in groups, as the whole column may not fit the
  /// instruction cache.
  template <int Group, bool Windowed, int Length, class Device, class Real>
  FOOTPOINT_INLINE void arrive_column(const Device& device, const Index3& first, int count,
                                      int tracer, Vec3<Real> (&offset)[Length],
                                      const MemoryReader<Real>& around) const {
    // Linear stores a group at once, so that no store holds up the loads that follow it.
    constexpr int batch = Points == 2 ? Group : 1;  // NOLINT(bugprone-branch-clone)
    const Range* range = Kind == staggered ? nullptr : limits(tracer);
    Targets<Real> targets = targets_of<Real>(first, tracer);
    int first_fault = Length;
    Window<Dimensions, Points, Real> window;
    FOOTPOINT_NO_UNROLL
    for (int start = 0; start < Length; start += Group) {
      Arrival<Real> result[batch];
      FOOTPOINT_UNROLL
      for (int n = 0; n < Group; ++n) {
        for (Real& part : offset[n].along) recompute_from(part);
        const auto foot = split<Dimensions>(offset[n]);
        const auto read =
            around.moved(stepped(foot.whole, column_axis, lesser(start + n, count - 1)));
        if constexpr (Windowed) {
          window.move_to(read, start + n == 0);
          result[n % batch] = arrive<Dimensions, Points, Corrected>(foot.fraction, window, range);
        } else {
          result[n % batch] = arrive<Dimensions, Points, Corrected>(foot.fraction, read, range);
        }
        if (!is_finite(result[n % batch].value)) first_fault = lesser(first_fault, start + n);
        if ((n + 1) % batch == 0) store(targets, first[0], count - (start + n + 1 - batch), result);
      }
      rotate<Group>(offset);
    }
    if (first_fault < Length) {
      faults.report(device, FaultSink::tracer_not_finite + from.first + tracer,
                    stepped(first, column_axis, first_fault));
    }
  }

  /// Registers cannot be indexed, so the next group's values move to the front.
  template <int Group, int Length, class Value>
  FOOTPOINT_INLINE static void rotate(Value (&values)[Length]) {
    static_assert(Length % Group == 0);
    Value turned[Length];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) turned[n] = values[(n + Group) % Length];
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) values[n] = turned[n];
  }

  /// What follows `depart` for a pack. Returns false if its cells must be taken singly.
  template <class Real>
  FOOTPOINT_INLINE bool arrive_at(const Index3& first, const Like<Real, int>& corner,
                                  const Vec3<Real>& fraction) const {
    for (int tracer = 0; tracer < tracers(); ++tracer) {
      const auto result = at_distance(corner, [&](int distance) {
        MemoryReader<Real> read = reader_at<Real>(first, tracer);
        read.corner += distance;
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

  template <int Length, class Device, class Real>
  FOOTPOINT_INLINE void depart(const Device& device, const Index3& first, int count,
                               Vec3<Real> (&offset)[Length]) const {
    const auto depart_in = [&](const auto& velocity) {
      if (Kind == simple || scheme.stages == 2) {
        depart_by<2>(velocity, first, count, offset);
      } else {
        depart_by<4>(velocity, first, count, offset);
      }
    };
    if constexpr (Kind == refined) {
      depart_in(Sampler<Device>{device, motion.refinement});
    } else if constexpr (Kind == staggered) {
      // The compiler then sees that the sampler has no branch to take.
      depart_in(Sampler<Device>{device, {.stagger = greater(0, motion.refinement.stagger)}});
    } else {
      depart_in(device);
    }
  }

  /// Cells past the end repeat the last one. With no branch, all fetches are in flight together.
  template <int Stages, int Length, class Device, class Real>
  FOOTPOINT_INLINE void depart_by(const Device& device, const Index3& first, int count,
                                  Vec3<Real> (&offset)[Length]) const {
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      const Index3 cell = stepped(first, column_axis, lesser(n, count - 1));
      offset[n] = trace<Dimensions, Stages>(device, cell, motion);
    }
  }

  /// Where a cell's results go. A GPU would otherwise work these out again for each cell.
  template <class Real>
  struct Targets {
    Real* value;
    Real* slack;
    Real* clipped;
  };

  template <class Real>
  FOOTPOINT_INLINE Targets<Real> targets_of(const Index3& cell, int tracer) const {
    Real* value = to.at<Real>(cell, tracer);
    if (!Corrected) return {value, value, value};
    return {value, residuals.slack.at<Real>(cell, tracer),
            residuals.clipped.data != nullptr ? residuals.clipped.at<Real>(cell, tracer) : value};
  }

  /// Stores up to `count` results, and moves the targets on.
  template <int Batch, class Real>
  FOOTPOINT_INLINE void store(Targets<Real>& targets, int i, int count,
                              const Arrival<Real> (&result)[Batch]) const {
    Real* image = targets.value;
    FOOTPOINT_UNROLL
    for (int n = 0; n < Batch; ++n) {
      if (n < count) *targets.value = result[n].value;
      if (Corrected && n < count) *targets.slack = result[n].slack;
      if (Corrected && n < count && residuals.clipped.data != nullptr)
        *targets.clipped = result[n].clipped;
      targets = {targets.value + stride(), targets.slack + stride(), targets.clipped + stride()};
    }
    if constexpr (!Corrected && Points == 2) {
      const int length = to.layout.cells[0];
      if (i >= wrap_depth && i < length - wrap_depth) return;
      image += i < wrap_depth ? length : -length;
      FOOTPOINT_UNROLL
      for (int n = 0; n < Batch; ++n) {
        if (n < count) image[n * stride()] = result[n].value;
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
  if (motion.refinement.any()) kind = refined;
  with_constant<2, 3>(dimensions, [&]<class Dimensions>(Dimensions) {
    with_constant<2, 4, 6>(scheme.points, [&]<class Points>(Points) {
      if (motion.refinement.stagger >= 0)
        return launch(AdvectWith<Dimensions::value, Points::value, false, staggered>{*this});
      with_constant<simple, general, refined>(kind, [&]<class Kind>(Kind) {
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
