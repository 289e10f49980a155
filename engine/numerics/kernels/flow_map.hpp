#pragma once

#include "numerics/grid.hpp"
#include "numerics/metrics.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// A flow map is kept as fields D, one per axis: the offset in cells from each cell to where its
/// path began. A step advects them like tracers; this then adds the step's own offset.
struct AddDisplacement {
  Fields map;
  Solids solids;
  Motion motion;
  int stages = 2;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& cell) const {
    if (solids.contain<typename Device::Real>(cell)) return;
    map.count == 2 ? add<2>(device, cell) : add<3>(device, cell);
  }

  template <int Dimensions, class Device>
  FOOTPOINT_INLINE void add(const Device& device, const Index3& cell) const {
    using Real = typename Device::Real;
    Vec3<Real> offset;
    if (solids.are_near<Real>(cell)) {
      Walk<Dimensions, Device> walk(device, solids, cell, motion);
      walk.run([](const Index3&, const Vec3<Real>&) {});
      offset = walk.offset();
    } else {
      const Sampler<Device> sampler{device, motion.refinement};
      offset = stages == 2 ? trace<Dimensions, 2>(sampler, cell, motion)
                           : trace<Dimensions, 4>(sampler, cell, motion);
    }
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) *map.at<Real>(cell, axis) += offset[axis];
  }
};

/// Continues the slope at the edge for two ghost cells along an axis that is not periodic. A flat
/// ghost would let a path that hugs a wall run through it. Runs over ghost cells beyond the grid.
struct SlopeGhosts {
  Fields map;
  Solids solids;
  Block block;
  int axis = 0;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& ghost) const {
    using Real = typename Device::Real;
    const int index = index_along(ghost, axis);
    const int last = block.global_index(axis, index) - block.first[axis];
    const Index3 edge = with_index(ghost, axis, last);
    const Index3 inner = with_index(ghost, axis, last + (index < last ? 1 : -1));
    if (solids.contain<Real>(edge) || solids.contain<Real>(inner)) return;
    const Real depth = index - last == 1 || last - index == 1 ? 1 : 2;
    for (int n = 0; n < map.count; ++n) {
      const Real value = *map.at<Real>(edge, n);
      *map.at<Real>(ghost, n) = value + depth * (value - *map.at<Real>(inner, n));
    }
  }
};

/// Writes ln(largest stretch of the map) / duration to a dense buffer. It is NaN in solids, and
/// where the path or a neighbour's has left the domain, which the field after the map marks.
struct LyapunovExponent {
  Fields map;
  Solids solids;
  Block block;
  Metrics metrics;  ///< of the whole grid, as a path may end in any block
  double duration = 1;
  void* buffer = nullptr;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    constexpr double escaped = 1e-4;
    const Grid& grid = block.grid;
    bool known = !solids.contain<Real>(cell);
    double stretch[3][3]{};
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const auto neighbour = [&](int shift) {
        const Index3 other = with_index(cell, axis, cell[axis] + shift);
        const bool outside =
            block.global_index(axis, other[axis]) == block.first[axis] + cell[axis];
        return outside || solids.contain<Real>(other) ? cell : other;
      };
      const Index3 low = neighbour(-1);
      const Index3 high = neighbour(1);
      known &= greater(*map.at<Real>(low, map.count), *map.at<Real>(high, map.count)) < escaped;
      for (int n = 0; n < grid.dimensions; ++n) {
        const double slope = (double{*map.at<Real>(high, n)} - *map.at<Real>(low, n)) /
                             greater(1, high[axis] - low[axis]);
        stretch[n][axis] =
            ((n == axis ? 1 : 0) + slope * grid.spacing[n] / grid.spacing[axis]) *
            (far_width<Real>(n, cell) / metrics.width(axis, block.global_cell(cell)));
      }
    }
    static_cast<Real*>(buffer)[Box{{}, block.cells}.number_of(cell)] =
        known ? static_cast<Real>(std::log(largest_square_stretch(stretch)) / (2 * duration)) : NAN;
  }

  /// The width along `axis` of a cell at the far end of a path, by linear interpolation.
  template <class Real>
  FOOTPOINT_INLINE double far_width(int axis, const Index3& cell) const {
    if (metrics.even()) return 1;
    Vec3<double> offset;
    for (int n = 0; n < map.count; ++n) offset[n] = *map.at<Real>(cell, n);
    const auto place = split<3>(offset);
    return Stencil<3, 2, double>(place.fraction).interpolate([&](const Index3& shift) {
      return metrics.width(axis, block.global_cell(shifted(shifted(cell, place.whole), shift)));
    });
  }

  /// The largest eigenvalue of FᵀF, by the trigonometric solution of its cubic.
  FOOTPOINT_INLINE static double largest_square_stretch(const double (&f)[3][3]) {
    double c[3][3]{};
    for (int n = 0; n < 27; ++n) c[n / 9][n / 3 % 3] += f[n % 3][n / 9] * f[n % 3][n / 3 % 3];
    const double mean = (c[0][0] + c[1][1] + c[2][2]) / 3;
    double squares = 0;
    for (int n = 0; n < 3; ++n) c[n][n] -= mean;
    for (int n = 0; n < 9; ++n) squares += c[n / 3][n % 3] * c[n / 3][n % 3];
    const double radius = std::sqrt(squares / 6);
    if (radius <= 1e-16 * mean) return mean;
    const double determinant = c[0][0] * (c[1][1] * c[2][2] - c[1][2] * c[1][2]) -
                               c[0][1] * (c[0][1] * c[2][2] - c[1][2] * c[0][2]) +
                               c[0][2] * (c[0][1] * c[1][2] - c[1][1] * c[0][2]);
    const double cosine = clamped(determinant / (2 * radius * radius * radius), -1.0, 1.0);
    return mean + 2 * radius * std::cos(std::acos(cosine) / 3);
  }
};

}  // namespace footpoint
