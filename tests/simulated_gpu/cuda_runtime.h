#pragma once

// The part of CUDA that cuda_texture uses, on the host, so that its launch shapes, texture
// coordinates and streams are tested without a GPU. It says nothing of nvcc, races or speed.

#include <array>
#include <cmath>
#include <cstring>
#include <tuple>
#include <vector>

#include "simulated_gpu/fibres.hpp"
#include "simulated_gpu/memory.hpp"
#include "simulated_gpu/queue.hpp"
#include "simulated_gpu/texels.hpp"

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

#define __device__
#define __global__
#define __grid_constant__
#define __shared__
#define __launch_bounds__(...)

enum cudaError_t { cudaSuccess, cudaErrorInvalidConfiguration, cudaErrorIllegalAddress };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
enum { cudaStreamNonBlocking, cudaEventDisableTiming, cudaArraySurfaceLoadStore };
enum { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount, cudaDevAttrMaxSharedMemoryPerMultiprocessor };
enum { cudaResourceTypeArray, cudaAddressModeClamp };
enum { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum { cudaFilterModePoint, cudaFilterModeLinear };

struct dim3 {
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};
struct short4 {
  short x, y, z, w;
};
struct int2 {
  int x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct cudaChannelFormatDesc {};
struct cudaDeviceProp {
  const char* name;
  int major, minor;
  struct {
    char bytes[16];
  } uuid;
};

using cudaExtent = footpoint::Index3;
using cudaStream_t = simulated_gpu::Queue*;
using cudaEvent_t = simulated_gpu::Queue::Mark*;
using cudaArray_t = simulated_gpu::Texels*;
using cudaSurfaceObject_t = std::size_t;
using cudaTextureObject_t = std::size_t;

inline std::vector<simulated_gpu::Texture> objects(1);  ///< by handle, of which 0 is none

struct cudaResourceDesc {
  int resType;
  struct {
    struct {
      cudaArray_t array;
    } array;
  } res;
};
struct cudaTextureDesc {
  int addressMode[3], readMode, filterMode;
};

template <class Work>
cudaError_t succeed(const Work& work) {
  work();
  return cudaSuccess;
}

inline const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorIllegalAddress ? "it holds a host address" : "its shape is invalid";
}

// Devices and memory

inline cudaError_t cudaGetDeviceCount(int* count) {
  return succeed([&] { *count = 1; });
}
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* found, int) {
  return succeed([&] { *found = {"a simulated GPU", 9, 0}; });
}
/// With one multiprocessor, a small grid gets the launch shapes of a large one.
inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int) {
  return succeed([&] { *value = attribute == cudaDevAttrMultiProcessorCount ? 1 : 228 << 10; });
}
inline cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return succeed([&] { *free = *total = std::size_t{8} << 30; });
}
inline cudaError_t cudaDeviceSynchronize() { return succeed(simulated_gpu::Queue::finish_all); }
inline cudaError_t cudaMalloc(void** address, std::size_t bytes) {
  return succeed([&] { *address = simulated_gpu::allocate(bytes, false); });
}
inline cudaError_t cudaMallocHost(void** address, std::size_t bytes) {
  return succeed([&] { *address = simulated_gpu::allocate(bytes, true); });
}
inline cudaError_t cudaFree(void* address) {
  return succeed([&] { simulated_gpu::release(address); });
}
inline cudaError_t cudaFreeHost(void* address) { return cudaFree(address); }

inline cudaError_t cudaMemsetAsync(void* address, int value, std::size_t bytes,
                                   cudaStream_t stream) {
  return succeed([&] { stream->add([=] { std::memset(address, value, bytes); }); });
}

/// Pinned memory is read when the copy runs, and other memory at once.
inline cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
  if (kind == cudaMemcpyDeviceToHost || simulated_gpu::is_allocated(from)) {
    stream->add([=] { std::memcpy(to, from, bytes); });
  } else {
    stream->add([to, copy = std::string(static_cast<const char*>(from), bytes)] {
      copy.copy(static_cast<char*>(to), copy.size());
    });
  }
  return cudaSuccess;
}

// Streams

inline cudaError_t cudaDeviceGetStreamPriorityRange(int*, int*) { return cudaSuccess; }
inline cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, int, int) {
  return succeed([&] { *stream = new simulated_gpu::Queue; });
}
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return succeed([&] { delete stream; });
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return succeed([&] { stream->mark().reach(); });
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, int) {
  return succeed([&] { *event = new simulated_gpu::Queue::Mark; });
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return succeed([&] { delete event; });
}
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return succeed([&] { *event = stream->mark(); });
}
inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, int) {
  return succeed([&] { stream->add([mark = *event] { mark.reach(); }); });
}

// Textures

template <class Texel>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  return {};
}
inline cudaExtent make_cudaExtent(int x, int y, int z) { return {x, y, z}; }
inline cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc*,
                                     cudaExtent extent, int) {
  return succeed([&] { *array = new simulated_gpu::Texels(extent); });
}
inline cudaError_t cudaFreeArray(cudaArray_t array) {
  return succeed([&] { delete array; });
}
inline cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                           const cudaResourceDesc* resource) {
  return succeed([&] {
    *surface = objects.size();
    objects.push_back({resource->res.array.array, false});
  });
}
inline cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t) { return cudaSuccess; }
inline cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture,
                                           const cudaResourceDesc* resource,
                                           const cudaTextureDesc* sampling, const void*) {
  return succeed([&] {
    *texture = objects.size();
    objects.push_back({resource->res.array.array, sampling->filterMode == cudaFilterModeLinear});
  });
}
inline cudaError_t cudaDestroyTextureObject(cudaTextureObject_t) { return cudaSuccess; }

inline short4 make_short4(short x, short y, short z, short w) { return {x, y, z, w}; }

template <class Texel>
void surf3Dwrite(Texel value, cudaSurfaceObject_t surface, int x_in_bytes, int y, int z) {
  objects[surface].texels->at({x_in_bytes / static_cast<int>(sizeof(Texel)), y, z}) =
      footpoint::bits_as<simulated_gpu::Texels::Texel>(value);
}

template <class Value>
Value tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  if constexpr (std::is_same_v<Value, float4>) {
    return footpoint::bits_as<Value>(objects[texture].normalised({x, y, z}));
  } else {
    return footpoint::bits_as<Value>(objects[texture].nearest({x, y, z}));
  }
}

// Threads

inline dim3 threadIdx, blockIdx, blockDim, gridDim;
inline std::vector<std::array<std::uint64_t, 1024>> shuffled;  ///< by turn and thread
inline std::size_t shuffles = 0;

/// The lanes of a warp run from the last to the first, so the value has been offered already.
template <class T>
T __shfl_down_sync(unsigned, T value, int distance) {
  if (shuffles == shuffled.size()) shuffled.emplace_back();
  auto& offered = shuffled[shuffles++];
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  offered[thread] = value;
  return thread % 32 + distance < 32 ? static_cast<T>(offered[thread + distance]) : value;
}

namespace footpoint::cuda {
inline float4 block_memory[5000];
}
inline std::size_t __cvta_generic_to_shared(const void* address) {
  return static_cast<const char*>(address) - reinterpret_cast<char*>(footpoint::cuda::block_memory);
}
inline void* __cvta_shared_to_generic(std::size_t address) {
  return reinterpret_cast<char*>(footpoint::cuda::block_memory) + address;
}
inline void __syncthreads() { simulated_gpu::Fibres::wait(); }

inline cudaError_t cudaFuncSetAttribute(const void*, int, int bytes) {
  return bytes <= static_cast<int>(sizeof(footpoint::cuda::block_memory))
             ? cudaSuccess
             : cudaErrorInvalidConfiguration;
}

inline int __double2int_rn(double value) { return static_cast<int>(std::lrint(value)); }

template <class T>
void atomicAdd(T* address, std::type_identity_t<T> value) {
  *address += value;
}
template <class T>
void atomicMin(T* address, std::type_identity_t<T> value) {
  *address = std::min(*address, value);
}
template <class T>
void atomicMax(T* address, std::type_identity_t<T> value) {
  *address = std::max(*address, value);
}

/// Only a kernel with shared memory may have barriers.
inline cudaError_t run_threads(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream,
                               std::function<void()> thread) {
  const unsigned threads = block.x * block.y * block.z;
  const std::size_t blocks = std::size_t{grid.x} * grid.y * grid.z;
  if (threads == 0 || threads > 1024 || block.z > 64 || blocks == 0 ||
      std::max(grid.y, grid.z) > 65535)
    return cudaErrorInvalidConfiguration;
  stream->add([=, thread = std::move(thread)] {
    const auto place = [](std::size_t n, dim3 size) {
      return dim3(n % size.x, n / size.x % size.y, n / size.x / size.y);
    };
    const auto select = [&](unsigned number) {
      threadIdx = place(number, block);
      shuffles = 0;
    };
    gridDim = grid;
    blockDim = block;
    for (std::size_t n = 0; n < blocks; ++n) {
      blockIdx = place(n, grid);
      std::memset(footpoint::cuda::block_memory, 0xFF, shared_bytes);
      if (shared_bytes > 0) simulated_gpu::Fibres::run(threads, select, thread);
      for (unsigned left = threads; shared_bytes == 0 && left > 0; --left) {
        select(left - 1);
        thread();
      }
    }
  });
  return cudaSuccess;
}

template <class... Arguments>
cudaError_t cudaLaunchKernel(void (*entry)(Arguments...), dim3 grid, dim3 block, void** addresses,
                             std::size_t shared_bytes, cudaStream_t stream) {
  static_assert((sizeof(Arguments) + ...) <= 4096);
  const auto next = [&] { return *addresses++; };
  std::tuple<Arguments...> copies{*static_cast<Arguments*>(next())...};
  if (simulated_gpu::holds_host_address(std::get<1>(copies))) return cudaErrorIllegalAddress;
  return run_threads(grid, block, shared_bytes, stream,
                     [entry, copies] { std::apply(entry, copies); });
}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
