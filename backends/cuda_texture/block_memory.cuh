#pragma once

#include "shapes.hpp"

namespace footpoint::cuda {

/// The block's shared memory. The compiler would otherwise work its address out again at each use.
template <class Contents>
__device__ Contents& block_memory_as() {
  extern __shared__ float4 block_memory[];
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(block_memory));
  recompute_from(address);
  return *static_cast<Contents*>(__cvta_shared_to_generic(address));
}

/// The least and greatest of the points that a block's threads note. It lies in shared memory, and
/// may be read after the next barrier.
struct Extremes {
  int lower[3];
  int upper[3];

  /// Collective in the block.
  __device__ void clear() {
    if (threadIdx.y == 0 && threadIdx.x < 3) {
      lower[threadIdx.x] = largest<int>;
      upper[threadIdx.x] = -largest<int>;
    }
    __syncthreads();
  }

  __device__ void note(int axis, int low, int high) {
    atomicMin(&lower[axis], low);
    atomicMax(&upper[axis], high);
  }
};

}  // namespace footpoint::cuda
