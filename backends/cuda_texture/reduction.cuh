#pragma once

#include "launch.hpp"
#include "thread_loops.cuh"

// A tally holds integers, so atomics give one result in any order.

namespace footpoint::cuda {

inline constexpr int cells_in_stretch = 2048;

/// Leaves the warp's total in its first lane.
template <class Result>
__device__ void gather_in_warp(Result& tally) {
  FOOTPOINT_NO_UNROLL
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    Result other;
    for (int n = 0; n < Result::sums; ++n)
      other.sum[n] = __shfl_down_sync(~0U, tally.sum[n], distance);
    for (int n = 0; n < Result::maxima; ++n)
      other.maximum[n] = __shfl_down_sync(~0U, tally.maximum[n], distance);
    tally += other;
  }
}

/// For all lanes of a warp. Adds their tallies to a partial one, which `spread` picks.
template <class Result>
__device__ void add_to_partial(Result& tally, unsigned lane, unsigned spread,
                               PartialTally* partials) {
  static_assert(sizeof(Result) <= sizeof(PartialTally));
  gather_in_warp(tally);
  if (lane != 0) return;
  unsigned long long* words = partials[spread % warp_size].words;
  for (int n = 0; n < Result::sums; ++n) atomicAdd(words + n, tally.sum[n]);
  for (int n = 0; n < Result::maxima; ++n) atomicMax(words + Result::sums + n, tally.maximum[n]);
}

/// Adds the lanes of a pack from `first_lane` on.
template <int Width, class Device, class K, class Result>
__device__ void reduce_pack(const K& kernel, const Index3& cell, int first_lane, Result& tally) {
  Tally<Result::sums, Result::maxima, WarpPack<double, Width>> part;
  kernel(PackedDevice<Device, Width>{}, cell, part);
  FOOTPOINT_UNROLL
  for (int lane = 0; lane < Width; ++lane) {
    if (lane >= first_lane) tally += part.in_lane(lane);
  }
}

/// A warp takes the cells from `cell` to `end` along x.
template <int Width, class Device, class K, class Result>
__device__ void reduce_row(const Device& device, const K& kernel, Index3 cell, int end,
                           Result& tally) {
  constexpr int batch = Width > 1 ? Width : Result::sums <= 6 ? 4 : 1;
  constexpr int span = batch * warp_size;
  const int start = cell[0];
  const int last_batch = end - span + static_cast<int>(threadIdx.x);
  FOOTPOINT_NO_UNROLL
  for (; batch > 1 && cell[0] <= last_batch; cell[0] += span) {
    if constexpr (Width > 1) {
      reduce_pack<Width, Device>(kernel, cell, 0, tally);
    } else {
      // A loop with a fixed count has no branch, so its loads are in flight together.
      FOOTPOINT_UNROLL
      for (int n = 0; n < batch; ++n) kernel(device, stepped(cell, 0, n * warp_size), tally);
    }
  }
  if constexpr (OnlyReads<K>) {
    // One pack that reaches back waits for memory once, and single cells would each wait.
    if (cell[0] > start && cell[0] < end) {
      const int taken = (cell[0] + span - end) / warp_size;
      return reduce_pack<Width, Device>(kernel, stepped(cell, 0, -taken * warp_size), taken, tally);
    }
  }
  FOOTPOINT_NO_UNROLL
  for (; cell[0] < end; cell[0] += warp_size) kernel(device, cell, tally);
}

/// A warp takes one stretch of a row, in some `layers`, and adds it to one of the partial tallies.
template <int Width, int Resident, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             Resident) void reduce_cells(const __grid_constant__ Device device,
                                                         const __grid_constant__ K kernel,
                                                         const Box box, const int layers,
                                                         PartialTally* partials) {
  const Index3 thread = thread_number(device);
  const int start = box.lower[0] + static_cast<int>(blockIdx.x) * cells_in_stretch;
  Index3 cell{start + static_cast<int>(threadIdx.x), box.lower[1] + thread[1],
              box.lower[2] + thread[2] * layers};
  if (cell[1] >= box.upper[1]) return;
  typename K::Result tally;
  FOOTPOINT_NO_UNROLL
  for (const int top = lesser(cell[2] + layers, box.upper[2]); cell[2] < top; ++cell[2])
    reduce_row<Width>(device, kernel, cell, lesser(start + cells_in_stretch, box.upper[0]), tally);
  add_to_partial(tally, threadIdx.x, thread[1], partials);
}

/// A block has any shape, but whole warps.
template <int Column, int Resident, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             Resident) void reduce_columns(const __grid_constant__ Device device,
                                                           const __grid_constant__ K kernel,
                                                           const Box box, const int columns,
                                                           PartialTally* partials) {
  typename K::Result tally;
  run_own_cells<Column, 1>(device, kernel, box, columns, tally);
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  add_to_partial(tally, thread % warp_size, blockIdx.x + thread / warp_size, partials);
}

/// One warp totals the partial tallies, and clears them for the next reduction.
template <class Result>
__global__ void total_partials(PartialTally* partials, Result* result) {
  const unsigned long long* words = partials[threadIdx.x].words;
  Result tally;
  for (int n = 0; n < Result::sums; ++n) tally.sum[n] = static_cast<std::int64_t>(words[n]);
  for (int n = 0; n < Result::maxima; ++n) tally.maximum[n] = words[Result::sums + n];
  partials[threadIdx.x] = {};
  gather_in_warp(tally);
  if (threadIdx.x == 0) *result = tally;
}

}  // namespace footpoint::cuda
