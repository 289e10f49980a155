#pragma once

#include "backend/buffer.hpp"
#include "deck/geometry.hpp"

namespace footpoint {

/// The tables of a Geometry in device memory. A grid of even cells has none.
class DeviceGeometry {
 public:
  DeviceGeometry(Backend& backend, const Geometry& geometry, const Index3& halo);

  const Vec3<Ruler>& rulers() const { return rulers_; }
  /// By indices that count from the global cell `origin`, as far as the halo beyond the grid.
  Metrics metrics(const Index3& origin) const;

 private:
  std::array<Buffer, 3> nodes_;
  std::array<Buffer, 3> slices_;
  Index3 halo_;
  Vec3<Ruler> rulers_;
};

}  // namespace footpoint
