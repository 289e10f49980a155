#include "domain/device_geometry.hpp"

namespace footpoint {

DeviceGeometry::DeviceGeometry(Backend& backend, const Geometry& geometry, const Index3& halo)
    : halo_(halo) {
  for (int axis = 0; axis < 3; ++axis) {
    nodes_[axis] = Buffer::holding<double>(backend, geometry.axes[axis].nodes);
    rulers_[axis] = geometry.axes[axis].ruler();
    rulers_[axis].nodes = nodes_[axis].data<double>();
    std::vector<Slice> slices;
    for (int n = -halo[axis]; !geometry.metrics().even() && n < geometry.cells[axis] + halo[axis];
         ++n) {
      slices.push_back(geometry.slices[axis][geometry.inside(axis, n)]);
    }
    slices_[axis] = Buffer::holding<Slice>(backend, slices);
  }
}

Metrics DeviceGeometry::metrics(const Index3& origin) const {
  Metrics metrics;
  for (int axis = 0; axis < 3 && slices_[axis].data() != nullptr; ++axis) {
    metrics.along[axis] = slices_[axis].data<Slice>() + halo_[axis] + origin[axis];
  }
  return metrics;
}

}  // namespace footpoint
