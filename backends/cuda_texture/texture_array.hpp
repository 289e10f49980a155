#pragma once

#include <cuda_runtime.h>

#include "numerics/box.hpp"

namespace footpoint::cuda {

/// The handles through which kernels reach one cudaArray.
struct ArrayHandles {
  cudaSurfaceObject_t surface = 0;
  cudaTextureObject_t nearest = 0;
  cudaTextureObject_t trilinear = 0;  ///< only for normalised texels
};

enum class Texel : std::uint8_t {
  normalised16x4,  ///< the widest texel that is filtered at full rate
  float64          ///< as two 32-bit integers: textures have no double
};

/// A 3D cudaArray with its surface and textures.
class TextureArray {
 public:
  TextureArray(const Box& box, Texel texel);
  ~TextureArray() { destroy(); }
  TextureArray(const TextureArray&) = delete;
  TextureArray& operator=(const TextureArray&) = delete;

  const ArrayHandles& handles() const { return handles_; }

 private:
  void create_handles(bool normalised);
  void destroy() const;

  cudaArray_t array_ = nullptr;
  ArrayHandles handles_;
};

}  // namespace footpoint::cuda
