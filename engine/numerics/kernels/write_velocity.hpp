#pragma once

#include "numerics/dispatch.hpp"
#include "numerics/fault.hpp"
#include "numerics/fields.hpp"
#include "numerics/formula.hpp"
#include "numerics/metrics.hpp"
#include "numerics/quantisation.hpp"
#include "numerics/solids.hpp"
#include "numerics/tally.hpp"

namespace footpoint {

/// Leads from a ghost cell to the cell of the same block that it copies, along some axes.
/// It has no branch, which would part a GPU's loads, so the ghosts must lie within one period.
class Fold {
 public:
  void add(int axis, const Grid& grid) {
    period_[axis] = grid.periodic(axis) ? grid.cells[axis] : 0;
    lowest_[axis] = 0;
    highest_[axis] = grid.cells[axis] - 1;
  }

  bool takes(int axis) const { return lowest_[axis] == 0; }
  FOOTPOINT_INLINE bool keeps(int axis, int first, int count) const {
    return first >= lowest_[axis] && first + count - 1 <= highest_[axis];
  }

  FOOTPOINT_INLINE int operator()(int axis, int index) const {
    const int turn = (index < 0 ? period_[axis] : 0) - (index >= period_[axis] ? period_[axis] : 0);
    return clamped(index + turn, lowest_[axis], highest_[axis]);
  }
  FOOTPOINT_INLINE Index3 operator()(const Index3& cell) const {
    return {(*this)(0, cell[0]), (*this)(1, cell[1]), (*this)(2, cell[2])};
  }

 private:
  Index3 period_;
  Index3 lowest_{-largest<int>, -largest<int>, -largest<int>};
  Index3 highest_{largest<int>, largest<int>, largest<int>};
};

/// The deck's velocity on a block, in lengths per unit time. It is 0 in solids.
struct VelocitySource {
  Formula formulas[3];
  Fields stored[3];  ///< read in place of the formula, where it has data
  Solids solids;
  Metrics metrics;
  std::int64_t to_next_record = 0;  ///< in elements, from a stored value; 0 if there is none
  double blend = 0;                 ///< the weight of that record
  /// If this has data, `stored` lacks ghost cells. They are folded, or else here, for all
  /// components.
  Fields rim;
  Fold fold;

  template <class Wide = double, class Stored>
  FOOTPOINT_INLINE Wide blended(const Stored* value, bool has_next) const {
    const auto first = load<Wide>(value);
    return has_next ? first + blend * (load<Wide>(value + to_next_record) - first) : first;
  }

  template <class Real>
  FOOTPOINT_INLINE double at(int axis, Index3 cell, int dimensions) const {
    if (solids.contain<Real>(cell)) return 0;
    if (rim.data != nullptr) {
      cell = fold(cell);
      if (!Box{{}, rim.layout.cells}.contains(cell)) return rim.get<Real>(cell, axis);
    }
    return stored[axis].data != nullptr ? blended(stored[axis].at<Real>(cell), to_next_record != 0)
                                        : formulas[axis].at(cell, dimensions);
  }
};

/// Writes one component, times `factor`, to a dense buffer of the tracers' cells.
struct PackVelocity {
  VelocitySource source;
  Refinement refinement;
  Solids blanked;  ///< cells that are packed as NaN
  Box box;
  int axis = 0;
  int dimensions = 3;
  double factor = 1;
  void* buffer = nullptr;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    static_cast<Real*>(buffer)[box.number_of(cell)] =
        blanked.contain<Real>(cell)
            ? NAN
            : static_cast<Real>(factor *
                                source.at<Real>(axis, refinement.parent(cell), dimensions));
  }
};

/// Hands the backend the velocity of every cell and ghost cell, in cells per unit time, each
/// component as a fraction of its bound. A value past `limit` is reported and replaced, so no
/// trajectory leaves the halo.
struct WriteVelocity : VelocitySource {
  Vec3<double> gain;  ///< from a component's value to its fraction
  Vec3<double> limit;
  Dither dither;
  FaultSink faults;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

/// Also finds the largest size of each component, of one stored record.
struct WriteAndMeasureVelocity : WriteVelocity {
  using Result = Maxima<3>;

  Result* result = nullptr;

  template <class Launch>
  void specialise(const Launch& launch) const;
};

/// What a velocity source holds. The first three have no solids and even cells. The last two take
/// in those before them, and are slower.
enum SourceKind : std::uint8_t { products_only, one_record, two_records, mixed, with_remainder };

template <int Dimensions, int Kind, class Base = WriteVelocity>
struct WriteVelocityWith : Base {
  using Base::dither, Base::faults, Base::fold, Base::formulas, Base::gain, Base::limit,
      Base::metrics, Base::solids, Base::stored, Base::to_next_record;

  static constexpr int column_axis = Dimensions - 1;
  static constexpr int kind = Kind;
  static constexpr bool interpreted = Kind == with_remainder;

  static constexpr Packs packs{.wide = true, .repeatable = true};

  template <int Length, class Device, class... Total>
  FOOTPOINT_INLINE void column(const Device& device, const Index3& first, int count,
                               Total&... tally) const {
    const bool all_usual = write_if_usual<Length>(device, first, count, tally...);
    FOOTPOINT_NO_UNROLL
    for (int n = 0; !all_usual && n < count; ++n) write_restrained(device, cell(first, n));
  }

  template <class Device, class... Total>
  FOOTPOINT_INLINE bool pack(const Device& device, const Index3& first, Total&... tally) const {
    return fold.keeps(0, first[0], Device::Real::width) &&
           write_if_usual<1>(device, first, 1, tally...);
  }

  template <int Length, class Device, class... Total>
  FOOTPOINT_INLINE bool write_if_usual(const Device& device, const Index3& first, int count,
                                       Total&... tally) const {
    typename Device::StoredVelocity velocity[Length]{};
    bool all_usual = true;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      Like<typename Device::Real, double> value[Length];
      read<typename Device::Real>(axis, first, count, value);
      // The last digit of a value that equals its bound is no reason to leave the fast path.
      const double usual = lesser(limit[axis], 1 + 1e-12) * Device::velocity_unit;
      const double factor = gain[axis] * Device::velocity_unit;
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        (tally.note(axis, absolute(value[n])), ...);
        all_usual &= all(absolute(value[n] * factor) <= usual);
        velocity[n][axis] = Device::encode_velocity(value[n] * factor, dither);
      }
    }
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) {
      if (all_usual && n < count)
        device.template store_velocity<Dimensions>(cell(first, n), velocity[n]);
    }
    return all_usual;
  }

  template <class Real, int Length, class Wide>
  FOOTPOINT_INLINE void read(int axis, const Index3& first, int count,
                             Wide (&value)[Length]) const {
    const auto for_each = [&](const Fields& field, bool folds, const auto& use) {
      const Index3 start = folds ? fold(first) : first;
      const Number<Real>* values = field.at<Real>(start);
      const int stride = Dimensions == 3 ? field.layout.plane : field.layout.row;
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) {
        const int index = first[column_axis] + lesser(n, count - 1);
        const std::ptrdiff_t onward =
            (folds ? fold(column_axis, index) : index) - start[column_axis];
        use(value[n], values + onward * stride);
      }
    };
    if (Kind == products_only || (Kind >= mixed && stored[axis].data == nullptr)) {
      formulas[axis].template column<Dimensions, interpreted>(first, value);
    } else {
      const bool has_next = Kind >= mixed ? to_next_record != 0 : Kind == two_records;
      for_each(stored[axis], Kind != two_records, [&](Wide& result, const Number<Real>* speed) {
        result = this->template blended<Wide>(speed, has_next);
      });
    }
    if (Kind >= mixed && !metrics.even()) {
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n)
        value[n] /= of_each_cell<Wide>(cell(first, lesser(n, count - 1)),
                                       [&](const Index3& at) { return metrics.width(axis, at); });
    }
    if (Kind >= mixed && solids.mask.data != nullptr) {
      for_each(solids.mask, false, [](Wide& result, const Number<Real>* mark) {
        result = select(load<Real>(mark) == Solids::solid, Wide{0}, result);
      });
    }
  }

  template <class Device>
  FOOTPOINT_INLINE void write_restrained(const Device& device, const Index3& at) const {
    constexpr double unit = Device::velocity_unit;
    typename Device::StoredVelocity velocity;
    int fault = -1;
    FOOTPOINT_UNROLL
    for (int axis = Dimensions - 1; axis >= 0; --axis) {
      double value[1];
      read<typename Device::Real>(axis, at, 1, value);
      const double scaled = value[0] * (gain[axis] * unit);
      const bool allowed = std::fabs(scaled) <= limit[axis] * unit;
      if (!allowed) {
        fault = axis + (is_finite(value[0]) ? FaultSink::velocity_too_fast
                                            : FaultSink::velocity_not_finite);
      }
      velocity[axis] = Device::encode_velocity(allowed ? clamped(scaled, -unit, unit) : 0, dither);
    }
    device.template store_velocity<Dimensions>(at, velocity);
    if (fault >= 0) faults.report(device, fault, at);
  }

  FOOTPOINT_INLINE static Index3 cell(const Index3& first, int n) {
    return with_index(first, column_axis, first[column_axis] + n);
  }
};

template <class Launch>
void WriteVelocity::specialise(const Launch& launch) const {
  const int dimensions = faults.block.grid.dimensions;
  int records = 0;
  bool remainder = false;
  for (int axis = 0; axis < dimensions; ++axis) {
    records += stored[axis].data != nullptr ? 1 : 0;
    remainder |= stored[axis].data == nullptr && formulas[axis].remainder.length > 0;
  }
  int kind = records == 0 ? products_only : to_next_record == 0 ? one_record : two_records;
  if (records % dimensions != 0 || solids.mask.data != nullptr || !metrics.even()) kind = mixed;
  if (remainder) kind = with_remainder;
  with_constant<2, 3>(dimensions, [&]<class Dimensions>(Dimensions) {
    with_constant<products_only, one_record, two_records, mixed, with_remainder>(
        kind, [&]<class Kind>(Kind) {
          launch(WriteVelocityWith<Dimensions::value, Kind::value>{*this});
        });
  });
}

template <class Launch>
void WriteAndMeasureVelocity::specialise(const Launch& launch) const {
  const bool is_plain = solids.mask.data == nullptr && metrics.even();
  with_constant<2, 3>(faults.block.grid.dimensions, [&]<class Dimensions>(Dimensions) {
    with_constant<one_record, mixed>(is_plain ? one_record : mixed, [&]<class Kind>(Kind) {
      launch(WriteVelocityWith<Dimensions::value, Kind::value, WriteAndMeasureVelocity>{*this});
    });
  });
}

}  // namespace footpoint
