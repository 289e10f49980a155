#pragma once

#include "numerics/solids.hpp"

namespace footpoint {

enum class Packing : std::uint8_t { pack, unpack };

/// Copies a box of cells to or from a dense buffer, one field after another.
struct CopyBox {
  static constexpr Packs packs{.repeatable = true};

  Packing direction = Packing::pack;
  Fields fields;
  Box box;
  void* buffer = nullptr;
  Solids blanked;  ///< cells that are packed as NaN

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    auto* dense = static_cast<Number<Real>*>(buffer) + box.number_of(cell);
    for (int field = 0; field < fields.count; ++field, dense += box.count()) {
      if (direction == Packing::pack) {
        put(dense, select(blanked.contain<Real>(cell), Real{NAN}, fields.get<Real>(cell, field)));
      } else {
        put(fields.at<Real>(cell, field), load<Real>(dense));
      }
    }
  }
};

}  // namespace footpoint
