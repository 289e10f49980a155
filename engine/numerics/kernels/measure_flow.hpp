#pragma once

#include "numerics/face_velocity.hpp"
#include "numerics/kernels/write_velocity.hpp"
#include "numerics/refinement.hpp"
#include "numerics/tally.hpp"

namespace footpoint {

/// div u, from the flow through each cell's faces. Differences of the backend's rounded velocity
/// would be too noisy, so it reads the source. A refined cell takes the value of its velocity cell.
struct WriteDivergence {
  VelocitySource source;
  Block block;  ///< of the velocity
  Refinement refinement;
  Fields divergence;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& fine) const {
    using Real = typename Device::Real;
    const Index3 cell = refinement.parent(fine);
    double sum = 0;
    FOOTPOINT_NO_UNROLL
    for (int face = 0; face < 2 * block.grid.dimensions; ++face) {
      const int axis = face / 2;
      const auto normal = [&](const Index3& at) {
        return source.at<Real>(axis, at, block.grid.dimensions);
      };
      const double through =
          face_velocity<Real>(normal, block, source.solids, cell, axis, face % 2);
      sum += (face % 2 == 0 ? -through : through) * source.metrics.face(axis, face % 2, cell) /
             block.grid.spacing[axis];
    }
    *divergence.at<Real>(fine) = static_cast<Real>(sum);
  }
};

/// Sums of squares that tell whether a flow keeps volume. It takes one scattered cell from each
/// cube of `stride` cells a side, and runs over the cubes that meet the block. It reads the
/// velocity's source, not the backend's rounded copy, so that all backends judge alike.
struct MeasureFlow {
  /// Positions in the tally; each has two limbs.
  static constexpr int cells = 0, divergence = 2, gradient = 4, wall_cells = 6, into_walls = 8,
                       into_solids = 10, beside_solids = 12;
  using Result = Tally<14, 1>;

  VelocitySource source;
  Block block;
  int stride = 1;
  double unit = 1;        ///< 1 over the top speed
  Vec3<double> per_cell;  ///< the finest spacing over each axis's own
  FixedPoint fixed;
  Result* result = nullptr;

  Box box() const {
    Box cubes;
    for (int axis = 0; axis < 3; ++axis) {
      cubes.lower[axis] = block.first[axis] / stride;
      cubes.upper[axis] = (block.first[axis] + block.cells[axis] - 1) / stride + 1;
    }
    return cubes;
  }

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cube,
                                   Result& tally) const {
    using Real = typename Device::Real;
    const Grid& grid = block.grid;
    std::uint64_t scatter =
        static_cast<std::uint64_t>(grid.box().number_of(cube)) * 0x9E3779B97F4A7C15U;
    Index3 cell;
    for (int axis = 0; axis < 3; ++axis) {
      scatter = (scatter ^ (scatter >> 29)) * 0xBF58476D1CE4E5B9U;
      const int start = cube[axis] * stride;
      const auto length = static_cast<unsigned>(lesser(stride, grid.cells[axis] - start));
      cell[axis] = start + static_cast<int>(static_cast<unsigned>(scatter >> 32) % length) -
                   block.first[axis];
    }
    if (is_own_fluid<Real>(cell)) probe_interior<Real>(cell, tally);
    for (int face = 0; face < 2 * grid.dimensions; ++face) {
      const int axis = face / 2;
      const int edge = face % 2 * (grid.cells[axis] - 1);
      const Index3 at = with_index(cell, axis, edge - block.first[axis]);
      if (grid.faces[axis][face % 2] == Face::wall && edge / stride == cube[axis] &&
          is_own_fluid<Real>(at)) {
        const Index3 inner = with_index(at, axis, at[axis] + (face % 2 == 0 ? 1 : -1));
        add(tally, wall_cells, 1);
        add(tally, into_walls,
            over_width(axis, at) * (1.5 * speed<Real>(axis, at) - 0.5 * speed<Real>(axis, inner)));
      }
    }
  }

  template <class Real>
  FOOTPOINT_INLINE bool is_own_fluid(const Index3& cell) const {
    return Box{{}, block.cells}.contains(cell) && !source.solids.contain<Real>(cell);
  }

  template <class Real>
  FOOTPOINT_INLINE double speed(int axis, const Index3& cell) const {
    return unit * source.at<Real>(axis, cell, block.grid.dimensions);
  }

  FOOTPOINT_INLINE double over_width(int axis, const Index3& cell) const {
    return per_cell[axis] / source.metrics.width(axis, cell);
  }

  FOOTPOINT_INLINE void add(Result& tally, int position, double value) const {
    const double square = is_finite(value * value) ? value * value : 0;
    fixed.add(square, &tally.sum[position]);
    tally.note_magnitude(square);
  }

  template <class Real>
  FOOTPOINT_INLINE void probe_interior(const Index3& cell, Result& tally) const {
    const Grid& grid = block.grid;
    if (source.solids.are_near<Real>(cell) && probe_solids<Real>(cell, tally)) return;
    double expansion = 0;
    double shear = 0;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      const int index = block.first[axis] + cell[axis];
      const int margin = grid.periodic(axis) ? 2 : lesser(index, grid.cells[axis] - 1 - index);
      if (margin == 0 && grid.cells[axis] > 2) return;  // a one-sided difference is too rough
      const auto rise = [&](int component, int reach) {
        return speed<Real>(component, with_index(cell, axis, cell[axis] + reach)) -
               speed<Real>(component, with_index(cell, axis, cell[axis] - reach));
      };
      FOOTPOINT_NO_UNROLL
      for (int component = 0; component < grid.dimensions; ++component) {
        double slope = rise(component, 1) / (margin == 0 ? 1 : 2);
        // Fourth order, as second-order error alone makes resolved turbulence look divergent.
        if (component == axis && margin >= 2) slope = (4 * slope - rise(axis, 2) / 4) / 3;
        // In flat cells, shear across the short side would otherwise hide any divergence.
        slope *= lesser(over_width(axis, cell), over_width(component, cell));
        if (component == axis) expansion += slope;
        shear += slope * slope;
      }
      if (!source.metrics.even()) {
        const double flare =
            source.metrics.face(axis, 1, cell) - source.metrics.face(axis, 0, cell);
        expansion += speed<Real>(axis, cell) * per_cell[axis] * flare;
      }
    }
    add(tally, cells, 1);
    add(tally, divergence, expansion);
    add(tally, gradient, std::sqrt(shear));
  }

  /// Beside a solid, compares the flow along the mask's normal with the whole flow. Returns whether
  /// any solid is within reach of the differences.
  template <class Real>
  FOOTPOINT_INLINE bool probe_solids(const Index3& cell, Result& tally) const {
    const int depth = block.grid.dimensions == 3 ? 2 : 0;
    const Box around{{-2, -2, -depth}, {3, 3, depth + 1}};
    Vec3<double> normal;
    int nearest = 100;
    for (int n = 0; n < around.count(); ++n) {
      const Index3 shift = around.cell_numbered(n);
      if (!source.solids.contain<Real>(shifted(cell, shift))) continue;
      const int distance = shift[0] * shift[0] + shift[1] * shift[1] + shift[2] * shift[2];
      nearest = lesser(nearest, distance);
      for (int axis = 0; axis < 3; ++axis)
        normal[axis] += static_cast<double>(shift[axis]) / distance;
    }
    if (nearest == 1) {
      double along = 0;
      double size = 0;
      double length = 0;
      for (int axis = 0; axis < block.grid.dimensions; ++axis) {
        const double move = speed<Real>(axis, cell) * over_width(axis, cell);
        along += move * normal[axis];
        size += move * move;
        length += normal[axis] * normal[axis];
      }
      add(tally, into_solids, length > 1e-6 ? along / std::sqrt(length) : 0);
      add(tally, beside_solids, std::sqrt(size));
    }
    return nearest < 100;
  }
};

}  // namespace footpoint
