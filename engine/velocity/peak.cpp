#include "velocity/peak.hpp"

#include <array>
#include <queue>

namespace footpoint {
namespace {

/// The span of time is cut into this many ticks, so that a region is a box of integers.
constexpr int ticks = 1 << 20;

struct Region {
  std::array<int, 4> lower{};
  std::array<int, 4> upper{};
  double bound = 0;
  int depth = 0;

  int extent(int variable) const { return upper[variable] - lower[variable]; }

  /// Among equal bounds the smaller region goes first, which leads straight to a good value.
  bool operator<(const Region& other) const {
    return std::pair(bound, depth) < std::pair(other.bound, other.depth);
  }
};

class Search {
 public:
  Search(const Expression& expression, const Geometry& grid, const Interval& times, int axis)
      : expression_(expression), grid_(grid), times_(times), axis_(axis) {
    for (int variable = 0; variable < 4; ++variable) {
      const int spanned = variable == time_variable ? ticks : grid.cells[variable];
      const bool in_width = (variable == axis && !grid.axes[axis].nodes.empty()) ||
                            (variable == 1 && axis == 0 && grid.spherical);
      const bool varies =
          in_width || (expression.uses(variable) && (variable < 3 || times.low < times.high));
      whole_.upper[variable] = varies ? spanned : 1;
    }
  }

  Peak run(const PeakEffort& effort, const Index3& hint) {
    for (const int tick : {0, ticks / 2, ticks - 1}) sample(hint, tick);
    open_.push(bounded(whole_));
    for (std::int64_t splits = 0; std::isfinite(seen_.bound); ++splits) {
      const Region region = open_.top();
      const int variable = variable_to_split(region);
      if (variable < 0 || good_enough(region.bound, effort, splits)) {
        return {greater(region.bound, seen_.bound), seen_.cell, seen_.time,
                region.bound / seen_.bound};
      }
      open_.pop();
      for (const Region& half : halves(region, variable)) {
        const auto middle = [&](int n) { return half.lower[n] + half.extent(n) / 2; };
        sample({middle(0), middle(1), middle(2)}, middle(time_variable));
        open_.push(half);
      }
    }
    return seen_;
  }

 private:
  bool good_enough(double bound, const PeakEffort& effort, std::int64_t splits) const {
    constexpr std::int64_t most_splits = 1 << 21;
    if (!std::isfinite(bound)) return splits >= most_splits;
    return bound <= seen_.bound * (1 + effort.tolerance) ||
           (splits >= effort.splits && bound <= 2 * seen_.bound) || splits >= 16 * effort.splits;
  }

  double time_at(double tick) const { return std::lerp(times_.low, times_.high, tick / ticks); }

  double narrowest(const Box& cells) const { return axis_ < 0 ? 1 : grid_.narrowest(axis_, cells); }

  void sample(const Index3& cell, int tick) {
    const double time = time_at(tick + 0.5);
    const double value = expression_(event_at(grid_, cell, time));
    const double size = std::isnan(value)
                            ? HUGE_VAL
                            : std::fabs(value) / narrowest({cell, shifted(cell, {1, 1, 1})});
    if (size > seen_.bound) seen_ = {size, cell, time};
  }

  double bound_over(const Region& region, const Interval& times) const {
    const auto along = [&](int axis) -> Interval {
      return {grid_.centre(axis, region.lower[axis]), grid_.centre(axis, region.upper[axis] - 1)};
    };
    return range_over(expression_.program(), {along(0), along(1), along(2), times}).magnitude() /
           narrowest({{region.lower[0], region.lower[1], region.lower[2]},
                      {region.upper[0], region.upper[1], region.upper[2]}});
  }

  Region bounded(Region region) const {
    const int first = region.lower[time_variable];
    const int end = region.upper[time_variable];
    region.bound = bound_over(region, {time_at(first), time_at(end)});
    if (!std::isfinite(region.bound) && end == first + 1) {
      // A singular instant, as in sin(t)/t: the value at the tick's middle stands for the tick.
      region.bound = bound_over(region, {time_at(first + 0.5), time_at(first + 0.5)});
    }
    return region;
  }

  std::array<Region, 2> halves(Region region, int variable) const {
    ++region.depth;
    Region low = region;
    low.upper[variable] = region.lower[variable] += region.extent(variable) / 2;
    return {bounded(low), bounded(region)};
  }

  /// The widest variable, or for an unbounded region one that leaves a half bounded. -1 if none.
  int variable_to_split(const Region& region) const {
    int widest = -1;
    double widest_share = 0;
    for (int variable = 0; variable < 4; ++variable) {
      if (region.extent(variable) == 1) continue;
      if (!std::isfinite(region.bound)) {
        const auto parts = halves(region, variable);
        if (std::isfinite(lesser(parts[0].bound, parts[1].bound))) return variable;
      }
      const double share = static_cast<double>(region.extent(variable)) / whole_.extent(variable);
      if (share > widest_share) {
        widest = variable;
        widest_share = share;
      }
    }
    return widest;
  }

  const Expression& expression_;
  const Geometry& grid_;
  Interval times_;
  int axis_;
  Region whole_;
  std::priority_queue<Region> open_;
  Peak seen_;
};

}  // namespace

double midpoint_excess(const Expression& expression, const Geometry& grid, const Index3& cell,
                       const Interval& times) {
  // The five-point Lobatto rule. Its end nodes are drawn in a little, so that a switch exactly at
  // an end does not count.
  constexpr std::pair<double, double> nodes[] = {
      {1e-9, 0.05}, {0.1726731646, 49.0 / 180}, {0.8273268354, 49.0 / 180}, {1 - 1e-9, 0.05}};
  const auto value = [&](double share) {
    return expression(event_at(grid, cell, std::lerp(times.low, times.high, share)));
  };
  const double middle = value(0.5);
  double excess = 0;
  for (const auto& [share, weight] : nodes) excess += weight * (value(share) - middle);
  return std::fabs(excess);
}

Peak find_peak(const Expression& expression, const Geometry& grid, const Interval& times,
               const PeakEffort& effort, const Index3& hint, int axis) {
  return Search(expression, grid, times, axis).run(effort, hint);
}

}  // namespace footpoint
