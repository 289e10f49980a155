#pragma once

#include "numerics/assignment.hpp"
#include "numerics/grid.hpp"
#include "numerics/laplacian.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// A weighted Jacobi sweep for A x = b. `from` has no data where it is 0.
struct Smooth : Assignment<Smooth> {
  Fields to;
  Fields from;
  Fields given;
  Laplacian laplacian;
  double weight = 1;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    const auto [product, diagonal] = laplacian.row<Real>(from, cell);
    const Real own = from.data != nullptr ? from.get<Real>(cell) : Real{0};
    const Real change = (given.get<Real>(cell) - product) / diagonal;
    return select(diagonal > 0, multiply_add(static_cast<Real>(weight), change, own), Real{0});
  }
};

/// to = b - A x
struct Residual : Assignment<Residual> {
  Fields to;
  Fields from;
  Fields given;
  Laplacian laplacian;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    return given.get<Real>(cell) - laplacian.row<Real>(from, cell).product;
  }
};

/// Two levels. Coarse cell I is made of the fine cells from I · 2^halving, as far as they exist.
struct Coarsening {
  Block fine;
  Index3 coarse_first;
  Index3 halving;  ///< 1 along an axis that is coarsened, else 0

  FOOTPOINT_INLINE int parent(int axis, int index) const {
    return ((fine.first[axis] + index) >> halving[axis]) - coarse_first[axis];
  }

  FOOTPOINT_INLINE Box children(const Index3& cell) const {
    Box box;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int start = (coarse_first[axis] + cell[axis]) << halving[axis];
      box.lower[axis] = start - fine.first[axis];
      box.upper[axis] = lesser(start + 1 + halving[axis], fine.grid.cells[axis]) - fine.first[axis];
    }
    return box;
  }
};

/// Sums each coarse cell's children, or takes the mean of their low faces along `face_axis`.
/// A coarse cell whose first child is on another rank gets 0.
struct Restrict {
  Fields to;
  Fields from;
  Coarsening levels;
  int face_axis = -1;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    const Box children = levels.children(cell);
    Real sum = 0;
    if (Box{{}, levels.fine.cells}.contains(children.lower)) {
      const auto both = [&](int axis) { return axis != face_axis && children.extent(axis) > 1; };
      const auto row = [&](const Real* first) { return both(0) ? first[0] + first[1] : first[0]; };
      const auto plane = [&](const Real* first) {
        return both(1) ? row(first) + row(first + from.layout.row) : row(first);
      };
      const Real* first = from.at<Real>(children.lower);
      sum = both(2) ? plane(first) + plane(first + from.layout.plane) : plane(first);
      if (face_axis >= 0) sum /= static_cast<Real>(1 << (both(0) + both(1) + both(2)));
    }
    *to.at<Real>(cell) = sum;
  }
};

/// Adds to each fine cell the value of its parent.
struct Prolong : Assignment<Prolong, Reads::its_target> {
  Fields to;
  Fields from;
  Coarsening levels;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    const Number<Real>* row =
        from.at<Real>({0, levels.parent(1, cell[1]), levels.parent(2, cell[2])});
    return to.get<Real>(cell) +
           of_each_cell<Real>(cell, [&](const Index3& at) { return row[levels.parent(0, at[0])]; });
  }
};

/// The apertures of the finest level.
struct OpenFaces : Assignment<OpenFaces> {
  Fields to;
  Solids solids;
  int axis = 0;

  template <class Real>
  FOOTPOINT_INLINE Real value(const Index3& cell) const {
    return select(solids.close<Real>(cell, axis), Real{0}, Real{1});
  }
};

}  // namespace footpoint
