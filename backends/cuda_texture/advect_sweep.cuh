#pragma once

#include "numerics/kernel.hpp"

namespace footpoint::cuda {

/// The order in which blocks take a 3D step. The box is cut along y into slabs, and each slab is
/// swept along z, so that the layers which neighbouring blocks share are still in the L2 cache.
struct Sweep {
  int layers = 0;      ///< of blocks along z
  int rows_ahead = 0;  ///< of blocks along y, at which tracers are prefetched; 0 for none
};

/// Starts to bring one whole row of each tracer into the L2 cache. Loads and texture fetches wait
/// in order, so a load that goes to memory also holds up the fetches behind it.
template <class Real>
__device__ void prefetch_row([[maybe_unused]] const Fields& tracers,
                             [[maybe_unused]] const Index3& start) {
#if __CUDA_ARCH__ >= 900
  const unsigned bytes = (tracers.layout.cells[0] * sizeof(Real)) & ~15U;
  for (int n = 0; n < tracers.count; ++n) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(tracers.at<Real>(start, n)),
                 "r"(bytes));
  }
#endif
}

template <int Column, int Threads, int Resident, class Device, class K>
__global__ __launch_bounds__(Threads,
                             Resident) void sweep_advect(const __grid_constant__ Device device,
                                                         const __grid_constant__ K kernel,
                                                         const Box box, const Sweep sweep) {
  const int onward = device.backwards ? -1 : 1;
  const int row = static_cast<int>(device.backwards ? gridDim.y - 1 - blockIdx.y : blockIdx.y);
  const unsigned place = device.backwards ? gridDim.z - 1 - blockIdx.z : blockIdx.z;
  const auto slab = static_cast<int>(place / sweep.layers);
  const int rows = static_cast<int>(gridDim.y);
  const auto j_of = [&](int block_row) {
    return box.lower[1] + static_cast<int>((slab * rows + block_row) * blockDim.y + threadIdx.y);
  };
  const Index3 first{box.lower[0] + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
                     j_of(row),
                     box.lower[2] + (static_cast<int>(place) - slab * sweep.layers) * Column};

  if (blockIdx.x == 0 && threadIdx.x < Column && sweep.rows_ahead > 0) {
    // The planes that are new to a block lie just beyond its own.
    int ahead = row + onward * sweep.rows_ahead;
    Index3 start{0, 0, first[2] + static_cast<int>(threadIdx.x) + onward};
    if (ahead < 0 || ahead >= rows) {
      ahead -= onward * rows;
      start[2] += onward * Column;
    }
    start[1] = j_of(ahead);
    if (Box{{}, kernel.from.layout.cells}.contains(start))
      prefetch_row<typename Device::Real>(kernel.from, start);
  }
  if (first[0] >= box.upper[0] || first[1] >= box.upper[1]) return;
  kernel.template column<Column>(device, first, lesser(Column, box.upper[2] - first[2]));
}

}  // namespace footpoint::cuda
