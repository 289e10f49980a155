#pragma once

#include "path_queue.cuh"
#include "ring.cuh"

// The cubic step by the midpoint rule. A block marches along z with one tracer in shared memory.
// Copies and texture fetches both run ahead of the interpolation, which so has nothing to wait for.

namespace footpoint::cuda {

struct March {
  static constexpr int longest = 64;

  int length;
  bool sure;  ///< that no path leaves a Catchment
  Pace<3, float> pace;
};

/// This thread's first cell, which may lie beyond the box. A warp takes 8×4 cells, which move more
/// alike than a row does, so their windows are filled anew less often.
__device__ inline Index3 start_in_march(const Box& block) {
  constexpr int width = 8;
  constexpr int height = warp_size / width;
  constexpr int warps_across = warp_size / width;
  const auto lane = static_cast<int>(threadIdx.x);
  const auto warp = static_cast<int>(threadIdx.y);
  return shifted(block.lower, {warp % warps_across * width + lane % width,
                               warp / warps_across * height + lane / width, 0});
}

/// Collective in the block. The middle of the range of its offsets, from a sample of its cells.
template <class Device>
__device__ Vec3<float> middle_offset(const Device& device, const Pace<3, float>& pace,
                                     const Box& block, Extremes& offsets) {
  constexpr float steps_in_cell = 16;
  offsets.clear();
  if (threadIdx.y == 0) {
    const auto lane = static_cast<int>(threadIdx.x);
    const auto along = [&](int axis, int stride) {
      return block.lower[axis] + lane * stride % warp_size * block.extent(axis) / warp_size;
    };
    const Vec3<float> offset =
        pace.whole(device.template velocity_at<3>({along(0, 1), along(1, 7), along(2, 13)}));
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto steps = static_cast<int>(offset[axis] * steps_in_cell);
      offsets.note(axis, steps, steps);
    }
  }
  __syncthreads();
  const auto middle = [&](int axis) {
    return static_cast<float>(offsets.lower[axis] + offsets.upper[axis]) / (2 * steps_in_cell);
  };
  return {middle(0), middle(1), middle(2)};
}

/// Takes groups of a column again, from the field itself. The last has the lowest bit of `missed`.
template <class Device, class K>
__device__ void take_again(const Device& device, const K& kernel, int tracer, const Index3& first,
                           int count, unsigned missed) {
  FOOTPOINT_NO_UNROLL
  for (int n = count - 1; missed != 0; --n) {
    if (missed % 2 == 1) {
      const Index3 cell = stepped(first, 2, n);
      Vec3<float> offset[1];
      kernel.depart(device, cell, 1, offset);
      kernel.template arrive_column<1, false>(device, cell, 1, tracer, offset,
                                              kernel.template reader_at<float>(cell, tracer));
    }
    if (n % Ring::group == 0) missed /= 2;
  }
}

/// Neighbouring blocks take the different tracers of one place, and so share its texels in L2.
template <bool StoresClipped, class Device, class K>
__global__ __launch_bounds__(block_threads,
                             2) void march_advect(const __grid_constant__ Device device,
                                                  const __grid_constant__ K kernel, const Box box,
                                                  const __grid_constant__ March march) {
  Ring& ring = block_memory_as<Ring>();
  const int tracer = static_cast<int>(blockIdx.x) % kernel.from.count;
  const Index3 size{warp_size, block_rows, march.length};
  const Index3 number{static_cast<int>(blockIdx.x) / kernel.from.count,
                      static_cast<int>(blockIdx.y), static_cast<int>(device.block_layer())};
  Box block;
  FOOTPOINT_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    block.lower[axis] = box.lower[axis] + number[axis] * size[axis];
    block.upper[axis] = lesser(block.lower[axis] + size[axis], box.upper[axis]);
  }
  const Catchment catchment(
      kernel.from.layout, block,
      march.sure ? Vec3<float>{} : middle_offset(device, march.pace, block, ring.offsets));
  RingFeed feed(ring, kernel.from, tracer, catchment.reach());
  FOOTPOINT_UNROLL
  for (int k = Ring::group; k < Ring::layers; k += Ring::group) feed.start();

  // Threads beyond the box help with the copies, and store nothing.
  const Index3 first = start_in_march(block);
  const bool inside = block.contains(first);
  const int count = block.extent(2);
  PathQueue<Device> paths(device, march.pace, first);
  K storing = kernel;
  if (!StoresClipped) storing.residuals.clipped = {};
  auto targets = storing.template targets_of<float>(first, tracer);
  const Range* range = kernel.limits(tracer);
  RingReader around = catchment.reader_at(ring, first);
  Window<3, Ring::points, float, RingReader> window;
  unsigned missed = 0;
  FOOTPOINT_NO_UNROLL
  for (int left = count; left > 0; left -= Ring::group) {
    RingFeed::finish();
    Vec3<float> offset[paths.batch];
    unsigned farthest = 0;
    float zero_if_finite = 0;
    FOOTPOINT_UNROLL
    for (int n = 0; n < Ring::group; ++n) {
      if (n % paths.batch == 0) paths.take(offset);
      const auto foot = split<3>(offset[n % paths.batch]);
      farthest = catchment.farthest(farthest, foot.whole);
      recompute_from(around.corner);
      window.move_to(around.moved(foot.whole), n == 0 && left == count);
      around = around.moved({0, 0, 1});
      if (n == 0) feed.start();
      const Arrival<float> result[] = {
          arrive<3, Ring::points, K::corrected>(foot.fraction, window, range)};
      zero_if_finite = multiply_add(0.0F, result[0].value, zero_if_finite);
      storing.store(targets, first[0], inside && (n == 0 || n < left) ? 1 : 0, result);
    }
    missed = 2 * missed + (farthest > Catchment::spare || zero_if_finite != 0 ? 1 : 0);
  }
  // That also reports a value that is not finite.
  if (inside) take_again(device, kernel, tracer, first, count, missed);
}

}  // namespace footpoint::cuda
