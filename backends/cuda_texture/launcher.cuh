#pragma once

#include <algorithm>
#include <bit>

#include "advect_sweep.cuh"
#include "check.hpp"
#include "launch.hpp"

namespace footpoint::cuda {

inline constexpr int warp_size = 32;
inline constexpr int block_threads = 256;

/// What the Device objects of both precisions share.
struct DeviceBase {
  VelocityTextures textures;
  bool backwards = false;  ///< along z

  __device__ Index3 texel(const Index3& cell) const { return shifted(cell, textures.halo); }

  template <class Value>
  __device__ Value fetch(int array, const Index3& cell) const {
    const Index3 at = texel(cell);
    return tex3D<Value>(textures.arrays[array].nearest, static_cast<float>(at[0]) + 0.5F,
                        static_cast<float>(at[1]) + 0.5F, static_cast<float>(at[2]) + 0.5F);
  }

  template <class Value>
  __device__ void write(int array, const Index3& cell, Value value) const {
    const Index3 at = texel(cell);
    surf3Dwrite(value, textures.arrays[array].surface, at[0] * static_cast<int>(sizeof(Value)),
                at[1], at[2]);
  }

  __device__ static void atomic_min(std::uint64_t* address, std::uint64_t value) {
    atomicMin(reinterpret_cast<unsigned long long*>(address), value);
  }
};

/// How a kernel is spread over threads.
struct Shape {
  int x = warp_size;  ///< threads of a block along x and y; z takes the rest
  int y = block_threads / warp_size;
  int column = 1;           ///< cells per thread
  int resident_blocks = 1;  ///< asked of each multiprocessor, which caps the registers
  int columns = 1;          ///< that a thread takes, one after another
};

/// The fastest shapes found on an H100.
template <class Real, class K>
constexpr Shape shape_of() {
  constexpr bool single = sizeof(Real) == sizeof(float);
  if constexpr (std::is_base_of_v<Advect, K>) {
    if (K::column_axis == 1) return {32, 8, K::points == 2 ? 4 : 2, single ? 4 : 2};
    if (K::points == 2) return single ? Shape{32, 8, 4, K::lean ? 6 : 4} : Shape{32, 8, 2, 3};
    return {32, 8, single && K::points == 4 ? 8 : 1, 2};
  } else if constexpr (std::is_base_of_v<WriteVelocity, K>) {
    return K::interpreted ? Shape{16, 16, 1, 2}
                          : Shape{8, 8, single ? 8 : 4, 4, K::column_axis == 2 ? 8 : 1};
  } else if constexpr (ColumnKernel<K>) {
    return {32, 8, 4, 4};
  } else {
    return {};
  }
}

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

constexpr unsigned pieces(int length, unsigned piece) { return (length + piece - 1) / piece; }

/// The preferred block, reshaped where the box is thinner than it.
inline dim3 fit_block(const Shape& shape, const Index3& threads) {
  constexpr unsigned deepest_block = 64;
  const auto fit = [&](int axis, unsigned most) {
    return std::min(most, std::bit_ceil(static_cast<unsigned>(threads[axis])));
  };
  const unsigned x = fit(0, shape.x);
  const unsigned z = fit(2, std::min(deepest_block, block_threads / x / fit(1, shape.y)));
  const unsigned y = fit(1, block_threads / x / z);
  return {fit(0, block_threads / y / z), y, z};
}

template <class... Arguments>
void start(void (*entry)(Arguments...), dim3 grid, dim3 block, cudaStream_t stream,
           std::type_identity_t<Arguments>... arguments) {
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernel(entry, grid, block, addresses, 0, stream), "launch a kernel");
}

template <Shape shape, class Device, class K>
void launch_sweep(const Device& device, const K& kernel, const Box& box, cudaStream_t stream) {
  constexpr unsigned cells_across_slab = 1 << 17;
  constexpr unsigned blocks_ahead = 32;
  constexpr unsigned longest_grid = 65535;
  const dim3 block = fit_block(shape, {box.extent(0), box.extent(1), 1});
  const unsigned across = pieces(box.extent(0), block.x);
  const unsigned layers = pieces(box.extent(2), shape.column);
  const unsigned slabs =
      std::min(longest_grid / layers, pieces(box.extent(0) * box.extent(1), cells_across_slab));
  const unsigned rows = pieces(static_cast<int>(pieces(box.extent(1), block.y)), slabs);
  const Layout& layout = kernel.from.layout;
  const bool aligned =
      layout.origin % 4 == 0 && layout.row % 4 == 0 && layout.size % 4 == 0 && layout.cells[0] >= 4;
  const Sweep sweep{static_cast<int>(layers),
                    aligned ? static_cast<int>(std::min(rows, pieces(blocks_ahead, across))) : 0};
  start(sweep_advect<shape.column, block_threads, shape.resident_blocks, Device, K>,
        dim3(across, rows, slabs * layers), block, stream, device, kernel, box, sweep);
}

template <Shape shape, class Device, class K>
void launch_cells(const Device& device, const K& kernel, const Box& box, cudaStream_t stream) {
  static_assert(shape.column <= longest_column);
  // Threads take several columns only as far as that leaves enough of them to fill the GPU.
  constexpr std::int64_t enough_threads = 1 << 20;
  const auto columns = static_cast<int>(
      std::clamp<std::int64_t>(box.count() / shape.column / enough_threads, 1, shape.columns));
  Index3 threads{box.extent(0), box.extent(1), box.extent(2)};
  if constexpr (ColumnKernel<K>) {
    threads[K::column_axis] =
        static_cast<int>(pieces(threads[K::column_axis], shape.column * columns));
  }
  const dim3 block = fit_block(shape, threads);
  const dim3 grid(pieces(threads[0], block.x), pieces(threads[1], block.y),
                  pieces(threads[2], block.z));
  start(for_each_cell<shape.column, shape.resident_blocks, Device, K>, grid, block, stream, device,
        kernel, box, columns);
}

template <class Device, class K>
void launch_reduction(const Device& device, const K& kernel, const Box& box, cudaStream_t stream) {
  constexpr unsigned most_blocks = 2048;
  const dim3 block(warp_size, block_threads / warp_size);
  const dim3 grid(std::min(most_blocks, pieces(box.extent(1) * box.extent(2), block.y)));
  check(cudaMemsetAsync(kernel.result, 0, sizeof(*kernel.result), stream), "clear a tally");
  start(reduce_cells<Device, K>, grid, block, stream, device, kernel, box);
}

template <class Device>
void launch_on(const Device& device, const Kernel& kernel, const Box& box, cudaStream_t stream) {
  visit_kernel(kernel, [&]<class K>(const K& functor) {
    if constexpr (ReductionKernel<K>) {
      launch_reduction(device, functor, box, stream);
    } else if constexpr (requires {
                           requires std::is_base_of_v<Advect, K> && K::column_axis == 2;
                         }) {
      launch_sweep<shape_of<typename Device::Real, K>()>(device, functor, box, stream);
    } else {
      launch_cells<shape_of<typename Device::Real, K>()>(device, functor, box, stream);
    }
  });
}

}  // namespace footpoint::cuda
