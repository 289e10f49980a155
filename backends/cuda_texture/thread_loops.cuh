#pragma once

#include "shapes.hpp"

namespace footpoint::cuda {

template <int Column, int Resident, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             Resident) void for_each_cell(const __grid_constant__ Device device,
                                                          const __grid_constant__ K kernel,
                                                          const Box box, const int columns) {
  const unsigned layer = device.backwards ? gridDim.z - 1 - blockIdx.z : blockIdx.z;
  Index3 cell{static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
              static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y),
              static_cast<int>(layer * blockDim.z + threadIdx.z)};
  if constexpr (ColumnKernel<K>) cell[K::column_axis] *= Column * columns;
  cell = shifted(cell, box.lower);
  if (cell[0] >= box.upper[0] || cell[1] >= box.upper[1] || cell[2] >= box.upper[2]) return;
  if constexpr (ColumnKernel<K>) {
    int& place = cell[K::column_axis];
    const int end = box.upper[K::column_axis];
    FOOTPOINT_NO_UNROLL
    for (int n = 0; n < columns && place < end; ++n, place += Column) {
      kernel.template column<Column>(device, cell, lesser(Column, end - place));
    }
  } else {
    kernel(device, cell);
  }
}

/// Each warp takes whole rows. The tally holds integers, so atomics give one result in any order.
template <class Device, class K>
__global__ __launch_bounds__(block_threads) void reduce_cells(const __grid_constant__ Device device,
                                                              const __grid_constant__ K kernel,
                                                              const Box box) {
  using Result = typename K::Result;
  Result tally;
  const auto rows = static_cast<unsigned>(box.extent(1) * box.extent(2));
  for (unsigned row = blockIdx.x * blockDim.y + threadIdx.y; row < rows;
       row += gridDim.x * blockDim.y) {
    const int j = box.lower[1] + static_cast<int>(row % box.extent(1));
    const int k = box.lower[2] + static_cast<int>(row / box.extent(1));
    // A loop with a fixed count has no branch, so its loads are in flight together.
    constexpr int batch = Result::sums <= 6 ? 4 : 1;
    int i = box.lower[0] + static_cast<int>(threadIdx.x);
    FOOTPOINT_NO_UNROLL
    for (; batch > 1 && i + (batch - 1) * warp_size < box.upper[0]; i += batch * warp_size) {
      FOOTPOINT_UNROLL
      for (int n = 0; n < batch; ++n) kernel(device, Index3{i + n * warp_size, j, k}, tally);
    }
    FOOTPOINT_NO_UNROLL
    for (; i < box.upper[0]; i += warp_size) kernel(device, Index3{i, j, k}, tally);
  }
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    Result other;
    for (int n = 0; n < Result::sums; ++n) {
      other.sum[n] = __shfl_down_sync(~0U, tally.sum[n], distance);
    }
    for (int n = 0; n < Result::maxima; ++n) {
      other.maximum[n] = __shfl_down_sync(~0U, tally.maximum[n], distance);
    }
    tally += other;
  }
  if (threadIdx.x != 0) return;
  for (int n = 0; n < Result::sums; ++n) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&kernel.result->sum[n]), tally.sum[n]);
  }
  for (int n = 0; n < Result::maxima; ++n) {
    atomicMax(reinterpret_cast<unsigned long long*>(&kernel.result->maximum[n]), tally.maximum[n]);
  }
}

}  // namespace footpoint::cuda
