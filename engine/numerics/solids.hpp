#pragma once

#include "numerics/interpolation.hpp"
#include "numerics/limiter.hpp"
#include "numerics/trajectory.hpp"

namespace footpoint {

/// The obstacles, as a field with ghost cells. It has no data if there are none.
struct Solids {
  static constexpr float solid = 1;
  static constexpr float nearby = 0.5;  ///< fluid, with a solid within the halo's width

  Fields mask;

  template <class Real>
  FOOTPOINT_INLINE Condition<Real> contain(const Index3& cell) const {
    return mask.data != nullptr ? mask.get<Real>(cell) == solid : Condition<Real>{};
  }

  /// Whether a solid touches the low face of a cell.
  template <class Real>
  FOOTPOINT_INLINE Condition<Real> close(const Index3& cell, int axis) const {
    return contain<Real>(cell) | contain<Real>(stepped(cell, axis, -1));
  }

  template <class Real>
  FOOTPOINT_INLINE Condition<Real> are_near(const Index3& cell) const {
    return mask.data != nullptr ? mask.get<Real>(cell) != 0 : Condition<Real>{};
  }
};

/// A trajectory in pieces of at most half a cell. It passes only through faces between fluid
/// cells, and slides along a solid that it meets.
template <int Dimensions, class Device>
class Walk {
 public:
  using Real = typename Device::Real;

  FOOTPOINT_INLINE Walk(const Device& device, const Solids& solids, const Index3& start,
                        const Motion& motion)
      : sampler_{device, motion.refinement},
        solids_(solids),
        start_(start),
        pieces_(motion.pieces()) {
    for (int axis = 0; axis < Dimensions; ++axis) {
      travel_[axis] = static_cast<Real>(motion.travel[axis] / pieces_);
    }
    drift_ = static_cast<Real>(motion.drift / pieces_);
  }

  /// Walks to the end by the midpoint rule, calling `visit(cell, offset)` at the middle of each
  /// piece. `offset` is from the centre of `cell`.
  template <class Visit>
  FOOTPOINT_INLINE void run(const Visit& visit) {
    for (int piece = 0; piece < pieces_; ++piece) {
      const Place middle = moved(place_, move_at(place_), Real{0.5});
      visit(shifted(start_, middle.cell), middle.within());
      place_ = moved(place_, move_at(middle), Real{1});
    }
  }

  FOOTPOINT_INLINE int pieces() const { return pieces_; }
  FOOTPOINT_INLINE Index3 cell() const { return shifted(start_, place_.cell); }
  FOOTPOINT_INLINE Vec3<Real> within_cell() const { return place_.within(); }
  /// From the start.
  FOOTPOINT_INLINE const Vec3<Real>& offset() const { return place_.offset; }

 private:
  struct Place {
    Vec3<Real> offset;
    Index3 cell;

    FOOTPOINT_INLINE Vec3<Real> within() const {
      return {offset[0] - cell[0], offset[1] - cell[1], offset[2] - cell[2]};
    }
  };

  FOOTPOINT_INLINE Vec3<Real> move_at(const Place& place) const {
    return displacement<Dimensions>(
        sampler_.template velocity_near<Dimensions>(start_, place.offset), travel_, drift_);
  }

  /// One axis at a time, so that it cannot slip between two solids that meet at a corner.
  FOOTPOINT_INLINE Place moved(Place place, const Vec3<Real>& move, Real share) const {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      Real& offset = place.offset[axis];
      offset += share * move[axis];
      const Real within = offset - place.cell[axis];
      if (std::fabs(within) <= Real{0.5}) continue;
      const int side = within > 0 ? 1 : -1;
      const Index3 next = with_index(place.cell, axis, place.cell[axis] + side);
      if (solids_.contain<Real>(shifted(start_, next))) {
        offset = place.cell[axis] + Real{0.5} * side;
      } else {
        place.cell = next;
      }
    }
    return place;
  }

  Sampler<Device> sampler_;
  const Solids& solids_;
  Index3 start_;
  int pieces_;
  Vec3<Real> travel_;
  Real drift_;
  Place place_;
};

/// Linear interpolation at `offset` from the fluid cell `cell`, over just those corners that are
/// joined to it by fluid.
template <int Dimensions, class Real>
FOOTPOINT_INLINE Real interpolate_among_solids(const Fields& field, const Solids& solids,
                                               const Index3& cell, const Vec3<Real>& offset) {
  const Real own = *field.at<Real>(cell);
  Real change = 0;
  Real total_weight = 0;
  Real low = own;
  Real high = own;
  unsigned reached = 0;
  FOOTPOINT_UNROLL
  for (int corner = 0; corner < (1 << Dimensions); ++corner) {
    Index3 at = cell;
    Real weight = 1;
    bool joined = corner == 0;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      const bool across = (corner >> axis & 1) != 0;
      weight *= across ? std::fabs(offset[axis]) : 1 - std::fabs(offset[axis]);
      if (!across) continue;
      at[axis] += offset[axis] < 0 ? -1 : 1;
      joined |= (reached >> (corner - (1 << axis)) & 1) != 0;
    }
    if (!joined || solids.contain<Real>(at)) continue;
    reached |= 1U << corner;
    const Real value = *field.at<Real>(at);
    change = multiply_add(weight, value - own, change);
    total_weight += weight;
    low = lesser(low, value);
    high = greater(high, value);
  }
  return clamped(own + change / total_weight, low, high);
}

}  // namespace footpoint
