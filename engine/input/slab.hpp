#pragma once

#include <algorithm>
#include <memory>

#include "input/input_field.hpp"

namespace footpoint {

/// The stored values that a box of cells needs, and the arithmetic that turns them into rows.
template <class Stored, class Real>
class Slab {
 public:
  Slab(const std::array<Alignment, 3>& along, const Packed& packing, std::optional<double> stand_in,
       std::vector<Stored>& values)
      : along_(along), packing_(packing), stand_in_(stand_in), values_(values) {}

  void read(const NetcdfVariable& variable, const VariableShape& shape, std::size_t record,
            const Box& box) {
    box_ = box;
    std::array<std::vector<Run>, 3> runs;
    for (int axis = 0; axis < 3; ++axis) runs[axis] = plan(axis);
    std::vector<std::size_t> start = shape.start;
    std::vector<std::size_t> count(start.size(), 1);
    if (const int n = shape.dimension_of[VariableShape::record]; n >= 0) start[n] = record;
    stride_ = strides(shape, held_);
    for (auto& row : rows_) row.resize(std::max(held_[0], box_.extent(0)));
    values_.resize(std::max<std::size_t>(values_.size(), Box{{}, held_}.count()));

    // There are several runs along an axis only where it wraps.
    const Box pieces{{},
                     {static_cast<int>(runs[0].size()), static_cast<int>(runs[1].size()),
                      static_cast<int>(runs[2].size())}};
    for (int number = 0; number < pieces.count(); ++number) {
      Box piece;
      for (int axis = 0; axis < 3; ++axis) {
        const Run& run = runs[axis][pieces.cell_numbered(number)[axis]];
        piece = piece.with_range(axis, run.held_at, run.held_at + run.count);
        if (shape.dimension_of[axis] < 0) continue;
        start[shape.dimension_of[axis]] = run.start;
        count[shape.dimension_of[axis]] = run.count;
      }
      if (pieces.count() == 1) return variable.read(start, count, values_.data());
      std::vector<Stored> part(piece.count());
      variable.read(start, count, part.data());
      const Box within{{}, {piece.extent(0), piece.extent(1), piece.extent(2)}};
      const Vec3<std::int64_t> part_stride = strides(shape, within.upper);
      for (std::int64_t n = 0; n < within.count(); ++n) {
        const Index3 cell = within.cell_numbered(n);
        values_[position(stride_, shifted(cell, piece.lower))] = part[position(part_stride, cell)];
      }
    }
  }

  void make_rows(const RowPlace<Real>& place) {
    for_each_row([&](const Index3& first) { finish_row(first, place(first)); });
  }

  /// With a `place`, the rows are there already.
  void hand_over(const RowUse<Real>& use, const RowPlace<Real>& place) {
    for_each_row([&](const Index3& first) {
      if (!place) finish_row(first, rows_[0].data());
      use(first, std::span(place ? place(first) : rows_[0].data(), box_.extent(0)));
    });
  }

 private:
  template <class Use>
  void for_each_row(const Use& use) const {
    for (int k = box_.lower[2]; k < box_.upper[2]; ++k) {
      for (int j = box_.lower[1]; j < box_.upper[1]; ++j) use(Index3{box_.lower[0], j, k});
    }
  }

  void finish_row(const Index3& first, Real* row) {
    const auto in_layer = [&](int layer, Real* result) {
      mix_rows(1, taps_[1][first[1] - box_.lower[1]], result, rows_[2].data(),
               [&](int line, Real* to) { make_row(line, layer, to); });
    };
    mix_rows(2, taps_[2][first[2] - box_.lower[2]], row, rows_[1].data(), in_layer);
    if (stand_in_)
      std::replace_if(
          row, row + box_.extent(0), [](Real value) { return std::isnan(value); },
          static_cast<Real>(*stand_in_));
  }

  struct Run {
    int start;
    int count;
    int held_at;
  };

  static Vec3<std::int64_t> strides(const VariableShape& shape, const Index3& extent) {
    Vec3<std::int64_t> stride{1, 1, 1};
    for (int axis = 0; axis < 3; ++axis) {
      for (int other = 0; other < 3; ++other) {
        if (shape.dimension_of[other] > shape.dimension_of[axis]) stride[axis] *= extent[other];
      }
    }
    return stride;
  }

  static std::int64_t position(const Vec3<std::int64_t>& stride, const Index3& cell) {
    return stride[0] * cell[0] + stride[1] * cell[1] + stride[2] * cell[2];
  }

  /// Finds the indices that the box needs, and points its taps at where they will be held.
  std::vector<Run> plan(int axis) {
    const auto first = along_[axis].taps.begin();
    std::vector<Tap>& taps = taps_[axis];
    taps.assign(first + box_.lower[axis], first + box_.upper[axis]);
    std::vector<int> needed;
    for (const Tap& tap : taps)
      needed.insert(needed.end(), {tap.own, tap.other == Tap::wall ? tap.own : tap.other});
    std::ranges::sort(needed);
    needed.erase(std::unique(needed.begin(), needed.end()), needed.end());
    held_[axis] = static_cast<int>(needed.size());

    const auto held_at = [&](int index) {
      return static_cast<int>(std::ranges::lower_bound(needed, index) - needed.begin());
    };
    if (axis == 0) rows_are_as_held_ = held_[0] == box_.extent(0);
    for (int n = 0; n < std::ssize(taps); ++n) {
      taps[n].own = held_at(taps[n].own);
      if (taps[n].other != Tap::wall) taps[n].other = held_at(taps[n].other);
      if (axis == 0) rows_are_as_held_ &= taps[n].own == n && taps[n].weight == 0;
    }
    std::vector<Run> runs;
    for (int n = 0; n < held_[axis]; ++n) {
      if (n == 0 || needed[n] != needed[n - 1] + 1) runs.push_back({needed[n], 0, n});
      ++runs.back().count;
    }
    return runs;
  }

  /// Nothing passes a face that has no value. Between centres, the nearer one decides.
  static Real mix(Real own, Real other, double weight, bool staggered) {
    if (staggered && std::isnan(own) && !std::isnan(other)) own = 0;
    if (std::isnan(other)) other = staggered ? 0 : own;
    return own + static_cast<Real>(weight) * (other - own);
  }

  template <class Make>
  void mix_rows(int axis, const Tap& tap, Real* result, Real* spare, const Make& make) {
    make(tap.own, result);
    if (tap.weight == 0) return;
    const int length = box_.extent(0);
    tap.other == Tap::wall ? std::fill(spare, spare + length, NAN) : make(tap.other, spare);
    for (int n = 0; n < length; ++n)
      result[n] = mix(result[n], spare[n], tap.weight, along_[axis].staggered);
  }

  void make_row(int line, int layer, Real* result) {
    using Exact = std::common_type_t<Stored, Real>;
    const Stored* stored = values_.data() + position(stride_, {0, line, layer});
    Real* unpacked = rows_are_as_held_ ? result : rows_[3].data();
    // Local copies let the loops vectorise.
    const Packed packing = packing_;
    const int length = held_[0];
    if (stride_[0] == 1) {
      for (int n = 0; n < length; ++n)
        unpacked[n] = static_cast<Real>(packing.unpack<Exact>(stored[n]));
    } else {
      for (int n = 0; n < length; ++n)
        unpacked[n] = static_cast<Real>(packing.unpack<Exact>(stored[n * stride_[0]]));
    }
    for (int n = 0; !rows_are_as_held_ && n < box_.extent(0); ++n) {
      const Tap& tap = taps_[0][n];
      result[n] = tap.weight == 0
                      ? unpacked[tap.own]
                      : mix(unpacked[tap.own], tap.other == Tap::wall ? NAN : unpacked[tap.other],
                            tap.weight, along_[0].staggered);
    }
  }

  const std::array<Alignment, 3>& along_;
  Packed packing_;
  std::optional<double> stand_in_;  ///< for missing values
  std::vector<Stored>& values_;
  Box box_;
  std::array<std::vector<Tap>, 3> taps_;
  Index3 held_;
  Vec3<std::int64_t> stride_;
  bool rows_are_as_held_ = false;
  std::array<std::vector<Real>, 4> rows_;
};

}  // namespace footpoint
