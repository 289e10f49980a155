#pragma once

#include "numerics/fields.hpp"

namespace footpoint {

/// Minus the Laplacian, integrated over each cell of one level of a multigrid:
///   (A x)ᵢ = Σ over faces of aperture · area · link · (xᵢ - x beyond the face).
/// A link is 0 at a wall. At an outflow it leads to a ghost cell that holds 0.
struct Laplacian {
  /// Tables of Real by local index. A link belongs to the low face of its cell.
  const void* widths[3]{};
  const void* links[3]{};
  Fields apertures;  ///< the open share of the low face along each axis; all 1 if it has no data

  template <class Real>
  struct Row {
    Real product = 0;
    Real diagonal = 0;
  };

  /// With no data in `x`, only the diagonal is found.
  template <class Real>
  FOOTPOINT_INLINE Row<Real> row(const Fields& x, const Index3& cell) const {
    const auto entry = [&](const void* table, int axis, int side) -> Real {
      const Number<Real>* first = static_cast<const Number<Real>*>(table) + cell[axis] + side;
      return axis == 0 ? load<Real>(first) : Real(*first);
    };
    const Real width[] = {entry(widths[0], 0, 0), entry(widths[1], 1, 0), entry(widths[2], 2, 0)};
    const Number<Real>* here = x.data != nullptr ? x.at<Real>(cell) : nullptr;
    const Real own = here != nullptr ? load<Real>(here) : Real{0};
    Row<Real> result;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Real area = width[(axis + 1) % 3] * width[(axis + 2) % 3];
      const int stride = x.layout.stride(axis);
      FOOTPOINT_UNROLL
      for (int side = 0; side < 2; ++side) {
        Real weight = area * entry(links[axis], axis, side);
        if (axis < apertures.count) weight *= apertures.get<Real>(stepped(cell, axis, side), axis);
        result.diagonal += weight;
        if (here == nullptr) continue;
        const Real drop = own - load<Real>(side == 0 ? here - stride : here + stride);
        result.product = multiply_add(weight, drop, result.product);
      }
    }
    return result;
  }
};

}  // namespace footpoint
