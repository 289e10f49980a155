#pragma once

#include "shapes.hpp"

namespace footpoint::cuda {

/// The order in which blocks take a 3D step. The box is cut along y into slabs, and each slab is
/// swept along z, so that the layers which neighbouring blocks share are still in the L2 cache.
struct Sweep {
  int columns = 1;         ///< that a thread takes, one after another
  unsigned layers = 0;     ///< of blocks along z
  unsigned per_layer = 0;  ///< 2³¹ / layers, rounded up: a division would delay the first fetch
  int rows_ahead = 0;      ///< of blocks along y, at which tracers are prefetched; 0 for none
};

/// Starts to bring part of a row of each tracer into the L2 cache. Loads and texture fetches wait
/// in order, so a load that goes to memory also holds up the fetches behind it.
template <class Real>
__device__ void prefetch_row([[maybe_unused]] const Fields& tracers,
                             [[maybe_unused]] const Index3& start, [[maybe_unused]] int cells) {
#if __CUDA_ARCH__ >= 900
  const unsigned bytes = (cells * sizeof(Real)) & ~15U;
  FOOTPOINT_NO_UNROLL
  for (int n = 0; n < tracers.count; ++n) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(tracers.at<Real>(start, n)),
                 "r"(bytes));
  }
#endif
}

/// The first of this thread's `height` cells, which may lie beyond the box along x or y.
template <class Device>
__device__ Index3 start_in_sweep(const Device& device, const Fields& tracers, const Box& box,
                                 const Sweep& sweep, int height) {
  const int onward = device.backwards ? -1 : 1;
  const int row = static_cast<int>(device.backwards ? gridDim.y - 1 - blockIdx.y : blockIdx.y);
  const unsigned place = device.block_layer();
  const auto slab = static_cast<int>(std::uint64_t{place} * sweep.per_layer >> 31);
  const int rows = static_cast<int>(gridDim.y);
  const auto j_of = [&](int block_row) {
    return box.lower[1] + static_cast<int>((slab * rows + block_row) * blockDim.y + threadIdx.y);
  };
  const Index3 first{box.lower[0] + static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
                     j_of(row),
                     box.lower[2] + static_cast<int>(place - slab * sweep.layers) * height};

  if (blockIdx.x == 0 && static_cast<int>(threadIdx.x) < height && sweep.rows_ahead > 0) {
    // The planes that are new to a block lie just beyond its own.
    int ahead = row + onward * sweep.rows_ahead;
    Index3 start{box.lower[0], 0, first[2] + static_cast<int>(threadIdx.x) + onward};
    if (ahead < 0 || ahead >= rows) {
      ahead -= onward * rows;
      start[2] += onward * height;
    }
    start[1] = j_of(ahead);
    if (Box{{}, tracers.layout.cells}.contains(start))
      prefetch_row<typename Device::Real>(tracers, start, box.extent(0));
  }
  return first;
}

template <int Column, bool Repeats, int Resident, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             Resident) void sweep_advect(const __grid_constant__ Device device,
                                                         const __grid_constant__ K kernel,
                                                         const Box box, const Sweep sweep) {
  const int height = Column * (Repeats ? sweep.columns : 1);
  Index3 first = start_in_sweep(device, kernel.from, box, sweep, height);
  if (first[0] >= box.upper[0] || first[1] >= box.upper[1]) return;
  const int top = lesser(first[2] + height, box.upper[2]);
  FOOTPOINT_NO_UNROLL
  do {
    kernel.template column<Column>(device, first, lesser(Column, top - first[2]));
  } while (Repeats && (first[2] += Column) < top);
}

}  // namespace footpoint::cuda
