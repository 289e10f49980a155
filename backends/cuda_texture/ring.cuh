#pragma once

#include <cuda_pipeline_primitives.h>

#include "block_memory.cuh"

namespace footpoint::cuda {

/// The layers of a tracer around a block that marches along z, in shared memory. Each new layer
/// takes the place of the oldest.
struct Ring {
  static constexpr int points = 4;
  static constexpr int row = 56;  ///< so that a warp's four rows of eight lie in different banks
  static constexpr int rows = 16;
  static constexpr int layers = 16;
  static constexpr int plane = 1024;
  static constexpr int chunk = 4;  ///< values in one copy
  static constexpr int group = 4;  ///< layers that arrive together

  float values[layers][plane];
  float overrun[(points - 1) * row + points];  ///< so that a stencil may start anywhere
  Extremes offsets;
};

/// Reads a stencil from a Ring.
struct RingReader {
  static constexpr unsigned value = sizeof(float);
  static constexpr unsigned row = value * Ring::row;
  static constexpr unsigned plane = value * Ring::plane;

  const Ring* ring;
  unsigned corner;  ///< of the stencil's first value, in bytes, as if the ring had no end

  __device__ RingReader moved(const Index3& shift) const {
    return {ring, corner + shift[2] * plane + shift[1] * row + shift[0] * value};
  }

  __device__ float operator()(const Index3& shift) const {
    const unsigned layer = (corner + (shift[2] + 1) * plane) % sizeof(ring->values);
    const unsigned within = (shift[1] + 1) * row + (shift[0] + 1) * value;
    return *reinterpret_cast<const float*>(reinterpret_cast<const char*>(ring) + layer + within);
  }
};

/// A thread's part in filling a Ring: one chunk of each layer of `reach`.
class RingFeed {
 public:
  __device__ RingFeed(Ring& ring, const Fields& field, int tracer, const Box& reach)
      : ring_(ring), plane_(field.layout.plane) {
    constexpr int threads_in_row = block_threads / Ring::rows;
    const auto thread = static_cast<int>(threadIdx.y * warp_size + threadIdx.x);
    const Index3 place{thread % threads_in_row * Ring::chunk, thread / threads_in_row, 0};
    const bool takes_part = place[0] < reach.extent(0) && place[1] < reach.extent(1);
    layers_ = takes_part ? reach.extent(2) : 0;
    from_ = field.at<float>(shifted(reach.lower, place), tracer);
    to_ = RingReader{&ring, 0}.moved(place).corner;
  }

  /// Starts to copy the next group of layers.
  __device__ void start() {
    char* to = reinterpret_cast<char*>(&ring_) + to_;
    FOOTPOINT_UNROLL
    for (int n = 0; n < Ring::group; ++n, from_ += plane_, to += RingReader::plane) {
      if (n < layers_) __pipeline_memcpy_async(to, from_, Ring::chunk * sizeof(float));
    }
    __pipeline_commit();
    layers_ -= Ring::group;
    to_ = (to_ + Ring::group * RingReader::plane) % sizeof(ring_.values);
  }

  /// Collective in the block.
  __device__ static void finish() {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

 private:
  Ring& ring_;
  int plane_;
  const float* from_;
  unsigned to_;
  int layers_;
};

/// The departure points whose stencils a block's Ring holds: those whose whole offset is at most
/// `spare` above the least, along each axis.
class Catchment {
 public:
  static constexpr int spare = Ring::rows - block_rows - (Ring::points - 1);
  static_assert(2 * Ring::group + spare + Ring::points - 1 <= Ring::layers);
  /// It holds every path that stays within a halo of this width.
  static constexpr int sure_halo = (spare + Ring::points - 1) / 2;

  /// For the `block`, centred on the offset `middle` unless that wastes room beyond the halo.
  __device__ Catchment(const Layout& layout, const Box& block, const Vec3<float>& middle) {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int halo = layout.halo[axis];
      const auto centred = static_cast<int>(rounded_down(middle[axis] - (spare - 1) * 0.5F));
      least_[axis] = greater(1 - halo, lesser(centred, halo - 2 - spare));
      reach_.lower[axis] = block.lower[axis] + least_[axis] - 1;
      reach_.upper[axis] = block.upper[axis] + lesser(least_[axis] + spare + 2, halo);
    }
    reach_.lower[0] &= -Ring::chunk;
  }

  /// The cells to copy, from a whole chunk along x.
  __device__ const Box& reach() const { return reach_; }

  /// The greater of `so_far`, and of how far an offset lies above the least. Below it is far above.
  __device__ unsigned farthest(unsigned so_far, const Index3& whole) const {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < 3; ++axis)
      so_far = greater(so_far, static_cast<unsigned>(whole[axis] - least_[axis]));
    return so_far;
  }

  __device__ RingReader reader_at(const Ring& ring, const Index3& cell) const {
    const Index3& lower = reach_.lower;
    return RingReader{&ring, 0}.moved(
        {cell[0] - 1 - lower[0], cell[1] - 1 - lower[1], cell[2] - 1 - lower[2]});
  }

 private:
  Index3 least_;
  Box reach_;
};

}  // namespace footpoint::cuda
