#pragma once

#include "numerics/trajectory.hpp"

namespace footpoint::cuda {

/// The midpoint paths of a column's cells, in order along z. Each of a path's two fetches starts
/// a batch before its result is needed.
template <class Device>
class PathQueue {
 public:
  static constexpr int batch = 2;

  __device__ PathQueue(const Device& device, const Pace<3, float>& pace, const Index3& first)
      : device_(device), pace_(pace), place_(device.place_of(first)) {
    start_paths();
    follow_paths();
  }

  __device__ void take(Vec3<float> (&offset)[batch]) {
    FOOTPOINT_UNROLL
    for (int n = 0; n < batch; ++n) offset[n] = pace_.whole(at_midpoint_[n]);
    follow_paths();
  }

 private:
  __device__ Vec3<float> place(int n) const {
    return {place_[0], place_[1], n == 0 ? place_[2] : place_[2] + static_cast<float>(n)};
  }

  __device__ void start_paths() {
    FOOTPOINT_UNROLL
    for (int n = 0; n < batch; ++n) at_cell_[n] = device_.nearest(place(n));
  }

  __device__ void follow_paths() {
    recompute_from(place_[0]);
    recompute_from(place_[1]);
    FOOTPOINT_UNROLL
    for (int n = 0; n < batch; ++n)
      at_midpoint_[n] = device_.template filter<3>(place(n), pace_.half(at_cell_[n]));
    place_ = place(batch);
    start_paths();
  }

  const Device& device_;
  const Pace<3, float>& pace_;
  Vec3<float> place_;  ///< of the first of `at_cell_`
  Vec3<float> at_cell_[batch];
  Vec3<float> at_midpoint_[batch];
};

}  // namespace footpoint::cuda
