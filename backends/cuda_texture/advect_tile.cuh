#pragma once

#include <cuda_pipeline_primitives.h>

#include "advect_sweep.cuh"
#include "block_memory.cuh"

// For wide stencils, a block first copies all that they reach into shared memory. Their many loads
// then need no address arithmetic, and never wait behind one that missed the cache.

namespace footpoint::cuda {

/// Rows are whole banks apart, so that lanes in different rows do not conflict.
struct Tile {
  static constexpr int row = 64;
  static constexpr int rows = 16;
  static constexpr int layers = 16;
  static constexpr int chunk = 4;  ///< values in one copy

  float values[layers][rows][row];
  Extremes feet;  ///< of the cells that hold the block's departure points
};

/// Collective in the block. The cells that its stencils reach, from a whole chunk along x.
template <int Points, int Length>
__device__ Box reach_of_block(Tile& tile, const Index3& first, int count,
                              const Vec3<float> (&offset)[Length]) {
  FOOTPOINT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    float low = offset[0][axis];
    float high = low;
    FOOTPOINT_UNROLL
    for (int n = 1; n < Length; ++n) {
      low = lesser(low, offset[n][axis]);
      high = greater(high, offset[n][axis]);
    }
    const int last = first[axis] + (axis == 2 ? count - 1 : 0);
    tile.feet.note(axis, first[axis] + static_cast<int>(rounded_down(low)),
                   last + static_cast<int>(rounded_down(high)));
  }
  __syncthreads();
  Box reach;
  FOOTPOINT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    reach.lower[axis] = tile.feet.lower[axis] + 1 - Points / 2;
    reach.upper[axis] = tile.feet.upper[axis] + 1 + Points / 2;
  }
  reach.lower[0] &= -Tile::chunk;
  return reach;
}

/// Collective in the block. Each thread copies one chunk of each layer.
__device__ inline void fill_tile(Tile& tile, const Fields& field, int tracer, const Box& reach) {
  constexpr int chunks = Tile::row / Tile::chunk;
  static_assert(Tile::rows * chunks == block_threads);
  const auto thread = static_cast<int>(threadIdx.y * warp_size + threadIdx.x);
  const int i = thread % chunks * Tile::chunk;
  const int j = thread / chunks;
  if (i < reach.extent(0) && j < reach.extent(1)) {
    const float* from = field.at<float>(shifted(reach.lower, {i, j, 0}), tracer);
    FOOTPOINT_UNROLL
    for (int k = 0; k < Tile::layers; ++k, from += field.layout.plane) {
      if (k < reach.extent(2))
        __pipeline_memcpy_async(&tile.values[k][j][i], from, Tile::chunk * sizeof(float));
    }
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

template <int Column, int Group, bool Windowed, int Resident, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             Resident) void tile_advect(const __grid_constant__ Device device,
                                                        const __grid_constant__ K kernel,
                                                        const Box box, const Sweep sweep) {
  Tile& tile = block_memory_as<Tile>();
  tile.feet.clear();
  // Threads beyond the box follow the path of its last cell, and help with the copy.
  const Index3 own = start_in_sweep(device, kernel.from, box, sweep, Column);
  const Index3 first{lesser(own[0], box.upper[0] - 1), lesser(own[1], box.upper[1] - 1), own[2]};
  const bool inside = own[0] == first[0] && own[1] == first[1];
  const int count = lesser(Column, box.upper[2] - first[2]);
  Vec3<float> offset[Column];
  kernel.depart(device, first, count, offset);

  const Box reach = reach_of_block<K::points>(tile, first, count, offset);
  // Paths that spread too far for a tile are taken cell by cell.
  if (reach.extent(0) > Tile::row || reach.extent(1) > Tile::rows ||
      reach.extent(2) > Tile::layers) {
    FOOTPOINT_NO_UNROLL
    for (int n = 0; inside && n < count; ++n) run_on(device, kernel, stepped(first, 2, n));
    return;
  }
  const MemoryReader<float> around =
      MemoryReader<float>{tile.values[0][0], Tile::row, Tile::row * Tile::rows}.moved(
          {first[0] - reach.lower[0], first[1] - reach.lower[1], first[2] - reach.lower[2]});
  for (int tracer = 0; tracer < kernel.tracers(); ++tracer) {
    if (tracer > 0) __syncthreads();
    fill_tile(tile, kernel.from, tracer, reach);
    if (inside)
      kernel.template arrive_column<Group, Windowed>(device, first, count, tracer, offset, around);
  }
}

}  // namespace footpoint::cuda
