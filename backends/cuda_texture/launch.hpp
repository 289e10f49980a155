#pragma once

#include "numerics/kernel.hpp"
#include "texture_array.hpp"

namespace footpoint::cuda {

/// The velocity as kernels see it. Texel (0, 0, 0) is the cell at `-halo`.
struct VelocityTextures {
  ArrayHandles arrays[3];  ///< one for all components in float32, one for each in float64
  Index3 halo;
};

void launch_float32(const VelocityTextures& velocity, const Kernel& kernel, const Box& box,
                    cudaStream_t stream);
void launch_float64(const VelocityTextures& velocity, const Kernel& kernel, const Box& box,
                    cudaStream_t stream);

}  // namespace footpoint::cuda
