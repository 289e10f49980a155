#pragma once

#include "shapes.hpp"

namespace footpoint::cuda {

/// This thread's place in the launch.
template <class Device>
__device__ Index3 thread_number(const Device& device) {
  const unsigned layer = device.block_layer();
  return {static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
          static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y),
          static_cast<int>(layer * blockDim.z + threadIdx.z)};
}

/// With a `Width` above 1, the box holds whole packs.
template <int Column, int Width, class Device, class K, class... Total>
__device__ void run_own_cells(const Device& device, const K& kernel, const Box& box, int columns,
                              Total&... tally) {
  Index3 cell = thread_number(device);
  cell[0] += (Width - 1) * (cell[0] & -warp_size);
  if constexpr (ColumnKernel<K>) cell[K::column_axis] *= Column * columns;
  cell = shifted(cell, box.lower);
  if (cell[0] >= box.upper[0] || cell[1] >= box.upper[1] || cell[2] >= box.upper[2]) return;
  if constexpr (Width > 1) {
    run_on(PackedDevice<Device, Width>{}, kernel, cell, tally...);
  } else if constexpr (ColumnKernel<K>) {
    int& place = cell[K::column_axis];
    const int end = box.upper[K::column_axis];
    FOOTPOINT_NO_UNROLL
    for (int n = 0; n < columns && place < end; ++n, place += Column) {
      kernel.template column<Column>(device, cell, lesser(Column, end - place), tally...);
    }
  } else {
    kernel(device, cell, tally...);
  }
}

template <int Column, int Width, int Resident, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             Resident) void for_each_cell(const __grid_constant__ Device device,
                                                          const __grid_constant__ K kernel,
                                                          const Box box, const int columns) {
  run_own_cells<Column, Width>(device, kernel, box, columns);
}

}  // namespace footpoint::cuda
