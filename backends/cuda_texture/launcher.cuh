#pragma once

#include <algorithm>
#include <bit>

#include "advect_sweep.cuh"
#include "check.hpp"
#include "thread_loops.cuh"

namespace footpoint::cuda {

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
