#pragma once

#include "numerics/kernel.hpp"
#include "texture_array.hpp"
#include "warp_pack.hpp"

namespace footpoint::cuda {

/// The velocity as kernels see it. Texel (0, 0, 0) is the cell at `-halo`.
struct VelocityTextures {
  ArrayHandles arrays[3];  ///< one for all components in float32, one for each in float64
  Index3 halo;
};

/// Warps add to several of these, as atomics on one cache line take turns.
struct alignas(128) PartialTally {
  unsigned long long words[16];
};

struct LaunchState {
  VelocityTextures textures;
  cudaStream_t stream = nullptr;
  PartialTally* partials = nullptr;  ///< one for each lane of a warp; 0 between reductions
  int multiprocessors = 0;
  std::size_t shared_bytes = 0;  ///< of a multiprocessor
  bool backwards = false;        ///< sweep z from its far end
};

void launch_float32(const LaunchState& state, const Kernel& kernel, const Box& box);
void launch_float64(const LaunchState& state, const Kernel& kernel, const Box& box);

}  // namespace footpoint::cuda
