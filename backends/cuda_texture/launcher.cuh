#pragma once

#include <algorithm>
#include <bit>

#include "advect_march.cuh"
#include "advect_tile.cuh"
#include "check.hpp"
#include "reduction.cuh"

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

template <std::size_t SharedBytes = 0, class... Arguments>
void start(void (*entry)(Arguments...), dim3 grid, dim3 block, cudaStream_t stream,
           std::type_identity_t<Arguments>... arguments) {
  if constexpr (SharedBytes > 0) {
    check(cudaFuncSetAttribute(reinterpret_cast<const void*>(entry),
                               cudaFuncAttributeMaxDynamicSharedMemorySize, SharedBytes),
          "claim shared memory");
  }
  void* addresses[] = {&arguments...};
  check(cudaLaunchKernel(entry, grid, block, addresses, SharedBytes, stream), "launch a kernel");
}

/// Threads take several columns only as far as that leaves enough of them to fill the GPU.
inline int columns_in(const Box& box, int column, int most) {
  constexpr std::int64_t enough_threads = 1 << 20;
  return static_cast<int>(std::clamp<std::int64_t>(box.count() / column / enough_threads, 1, most));
}

inline std::pair<dim3, Sweep> plan_sweep(const Box& box, dim3 block, int column, int columns) {
  constexpr unsigned cells_across_slab = 1 << 17;
  constexpr unsigned blocks_ahead = 32;
  constexpr unsigned longest_grid = 65535;
  const unsigned across = pieces(box.extent(0), block.x);
  const unsigned layers = pieces(box.extent(2), column * columns);
  const unsigned slabs =
      std::min(longest_grid / layers, pieces(box.extent(0) * box.extent(1), cells_across_slab));
  const unsigned rows = pieces(static_cast<int>(pieces(box.extent(1), block.y)), slabs);
  const bool prefetches = box.lower[0] % 4 == 0 && box.extent(0) >= 4;
  return {dim3(across, rows, slabs * layers),
          {columns, layers, (1U << 31) / layers + 1,
           prefetches ? static_cast<int>(std::min(rows, pieces(blocks_ahead, across))) : 0}};
}

template <Shape shape, class Device, class K>
void launch_sweep(const Device& device, const K& kernel, const Box& box, cudaStream_t stream) {
  const dim3 block = fit_block(shape, {box.extent(0), box.extent(1), 1});
  const auto [grid, sweep] =
      plan_sweep(box, block, shape.column, columns_in(box, shape.column, shape.columns));
  start(sweep_advect<shape.column, (shape.columns > 1), shape.resident_blocks, Device, K>, grid,
        block, stream, device, kernel, box, sweep);
}

template <class Device, class K>
void launch_tiles(const Device& device, const K& kernel, const Box& box, cudaStream_t stream) {
  constexpr TileShape shape = tile_shape_of<K>();
  const auto entry =
      tile_advect<shape.column, shape.group, shape.windowed, shape.resident_blocks, Device, K>;
  const dim3 block(warp_size, block_rows);
  const auto [grid, sweep] = plan_sweep(box, block, shape.column, 1);
  start<sizeof(Tile)>(entry, grid, block, stream, device, kernel, box, sweep);
}

inline int widest_halo(const Layout& layout) {
  return std::max({layout.halo[0], layout.halo[1], layout.halo[2]});
}

template <class Device, class K>
void launch_march(const Device& device, const K& kernel, const Box& box, const LaunchState& state) {
  const int enough_blocks = 3 * state.multiprocessors;
  const bool sure = widest_halo(kernel.from.layout) <= Catchment::sure_halo;
  dim3 grid(pieces(box.extent(0), warp_size) * kernel.from.count,
            pieces(box.extent(1), block_rows));
  // The paths of a shorter march spread less.
  const auto longest =
      std::clamp<std::int64_t>(std::int64_t{grid.x} * grid.y * box.extent(2) / enough_blocks,
                               Ring::group, sure ? March::longest : March::longest / 2);
  const int groups = static_cast<int>(pieces(box.extent(2), Ring::group));
  grid.z = pieces(groups, longest / Ring::group);
  const int length = static_cast<int>(pieces(groups, grid.z)) * Ring::group;
  const auto entry = kernel.residuals.clipped.data != nullptr
                         ? march_advect<K::corrected, Device, K>
                         : march_advect<false, Device, K>;
  start<sizeof(Ring)>(entry, grid, dim3(warp_size, block_rows), state.stream, device, kernel, box,
                      {length, sure, Pace<3, float>(kernel.motion)});
}

/// For wide stencils in float32, on a GPU whose shared memory holds two blocks.
template <class Device, class K>
void launch_through_shared_memory(const Device& device, const K& kernel, const Box& box,
                                  const LaunchState& state) {
  if constexpr (K::points == Ring::points && (K::kind == simple || K::kind == general)) {
    // Longer paths than this spread too far for a march.
    constexpr int halo_limit = 12;
    if (kernel.scheme.stages == 2 && widest_halo(kernel.from.layout) <= halo_limit)
      return launch_march(device, AdvectWith<3, K::points, K::corrected, simple>{kernel}, box,
                          state);
  }
  launch_tiles(device, kernel, box, state.stream);
}

struct Spread {
  dim3 grid, block;
  int columns;
};

template <Shape shape, class K>
Spread spread_over(const Box& box) {
  static_assert(shape.column <= longest_column);
  const int columns = columns_in(box, shape.column, shape.columns);
  Index3 threads{box.extent(0) / shape.width, box.extent(1), box.extent(2)};
  if constexpr (ColumnKernel<K>) {
    threads[K::column_axis] =
        static_cast<int>(pieces(threads[K::column_axis], shape.column * columns));
  }
  const dim3 block = fit_block(shape, threads);
  const dim3 grid(pieces(threads[0], block.x), pieces(threads[1], block.y),
                  pieces(threads[2], block.z));
  return {grid, block, columns};
}

template <Shape shape, class Device, class K>
void launch_cells(const Device& device, const K& kernel, const Box& box, cudaStream_t stream) {
  if (box.count() == 0) return;
  const auto [grid, block, columns] = spread_over<shape, K>(box);
  start(for_each_cell<shape.column, shape.width, shape.resident_blocks, Device, K>, grid, block,
        stream, device, kernel, box, columns);
}

template <Shape shape, class Device, class K>
void launch_reduction(const Device& device, const K& kernel, const Box& box,
                      const LaunchState& state) {
  if constexpr (ColumnKernel<K>) {
    auto [grid, block, columns] = spread_over<shape, K>(box);
    block.x = std::max(block.x, warp_size / (block.y * block.z));
    start(reduce_columns<shape.column, shape.resident_blocks, Device, K>, grid, block, state.stream,
          device, kernel, box, columns, state.partials);
  } else {
    const int layers = columns_in(box, 8, shape.columns);
    const dim3 block(warp_size, shape.y, block_rows / shape.y);
    const dim3 grid(pieces(box.extent(0), cells_in_stretch), pieces(box.extent(1), block.y),
                    pieces(box.extent(2), layers * block.z));
    start(reduce_cells<shape.width, shape.resident_blocks, Device, K>, grid, block, state.stream,
          device, kernel, box, layers, state.partials);
  }
  start(total_partials<typename K::Result>, 1, warp_size, state.stream, state.partials,
        kernel.result);
}

template <class Device, class K>
void launch_functor(const Device& device, const K& kernel, Box box, const LaunchState& state) {
  using Real = typename Device::Real;
  constexpr Shape shape = shape_of<Real, K>();
  if constexpr (ReductionKernel<K>) {
    launch_reduction<shape>(device, kernel, box, state);
  } else if constexpr (requires { requires std::is_base_of_v<Advect, K> && K::column_axis == 2; }) {
    if constexpr (std::is_same_v<Real, float> && K::points > 2) {
      if (state.shared_bytes > 2 * std::max(sizeof(Tile), sizeof(Ring)))
        return launch_through_shared_memory(device, kernel, box, state);
    }
    launch_sweep<shape>(device, kernel, box, state.stream);
  } else {
    if constexpr (StreamKernel<K>) {
      const int end = box.upper[0] - box.extent(0) % (packed_shape<Real>.width * warp_size);
      launch_cells<packed_shape<Real>>(device, kernel, box.with_range(0, box.lower[0], end),
                                       state.stream);
      box.lower[0] = end;
    }
    launch_cells<shape>(device, kernel, box, state.stream);
  }
}

template <class Device>
void launch_on(const Device& device, const Kernel& kernel, const Box& box,
               const LaunchState& state) {
  visit_kernel(kernel, [&](const auto& functor) { launch_functor(device, functor, box, state); });
}

}  // namespace footpoint::cuda
