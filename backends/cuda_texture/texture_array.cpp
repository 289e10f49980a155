#include "texture_array.hpp"

#include "check.hpp"

namespace footpoint::cuda {

TextureArray::TextureArray(const Box& box, Texel texel) {
  const bool normalised = texel == Texel::normalised16x4;
  const cudaChannelFormatDesc format =
      normalised ? cudaCreateChannelDesc<short4>() : cudaCreateChannelDesc<int2>();
  const cudaExtent extent = make_cudaExtent(box.extent(0), box.extent(1), box.extent(2));
  check(cudaMalloc3DArray(&array_, &format, extent, cudaArraySurfaceLoadStore),
        "allocate the velocity array");
  try {
    create_handles(normalised);
  } catch (...) {
    destroy();
    throw;
  }
}

void TextureArray::create_handles(bool normalised) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array_;
  check(cudaCreateSurfaceObject(&handles_.surface, &resource), "create a surface");

  cudaTextureDesc sampling{};
  for (auto& mode : sampling.addressMode) mode = cudaAddressModeClamp;
  sampling.readMode = normalised ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  sampling.filterMode = cudaFilterModePoint;
  check(cudaCreateTextureObject(&handles_.nearest, &resource, &sampling, nullptr),
        "create a texture");
  if (!normalised) return;
  sampling.filterMode = cudaFilterModeLinear;
  check(cudaCreateTextureObject(&handles_.trilinear, &resource, &sampling, nullptr),
        "create a texture");
}

void TextureArray::destroy() const {
  if (handles_.trilinear != 0) cudaDestroyTextureObject(handles_.trilinear);
  if (handles_.nearest != 0) cudaDestroyTextureObject(handles_.nearest);
  if (handles_.surface != 0) cudaDestroySurfaceObject(handles_.surface);
  cudaFreeArray(array_);
}

}  // namespace footpoint::cuda
