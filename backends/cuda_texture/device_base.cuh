#pragma once

#include "launch.hpp"

namespace footpoint::cuda {

/// What the Device objects of both precisions share.
struct DeviceBase {
  VelocityTextures textures;
  bool backwards = false;  ///< along z

  __device__ unsigned block_layer() const {
    return backwards ? gridDim.z - 1 - blockIdx.z : blockIdx.z;
  }

  __device__ Index3 texel(const Index3& cell) const { return shifted(cell, textures.halo); }

  template <class Value>
  __device__ Value fetch(int array, const Index3& cell) const {
    const Index3 at = texel(cell);
    return tex3D<Value>(textures.arrays[array].nearest, static_cast<float>(at[0]) + 0.5F,
                        static_cast<float>(at[1]) + 0.5F, static_cast<float>(at[2]) + 0.5F);
  }

  template <class Value>
  __device__ void write(int array, const Index3& cell, Value value) const {
    const Index3 at = texel(cell);
    surf3Dwrite(value, textures.arrays[array].surface, at[0] * static_cast<int>(sizeof(Value)),
                at[1], at[2]);
  }

  __device__ static void atomic_min(std::uint64_t* address, std::uint64_t value) {
    atomicMin(reinterpret_cast<unsigned long long*>(address), value);
  }
};

}  // namespace footpoint::cuda
