#pragma once

#include "numerics/kernel.hpp"
#include "texture_array.hpp"

namespace footpoint::cuda {

/// The velocity as kernels see it. Texel (0, 0, 0) is the cell at `-halo`.
struct VelocityTextures {
  ArrayHandles arrays[3];  ///< one for all components in float32, one for each in float64
  Index3 halo;
};

struct LaunchState {
  VelocityTextures textures;
  cudaStream_t stream = nullptr;
  bool backwards = false;  ///< sweep z from its far end
};

void launch_float32(const LaunchState& state, const Kernel& kernel, const Box& box);
void launch_float64(const LaunchState& state, const Kernel& kernel, const Box& box);

}  // namespace footpoint::cuda
