// What nvcc declares for device code, so that clang-tidy can read .cu files as C++.
#pragma once
#pragma clang system_header

#include <cuda_runtime.h>

#include <cmath>

#define __launch_bounds__(...)

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

template <class T>
T tex3D(cudaTextureObject_t texture, float x, float y, float z);
template <class T>
void surf3Dwrite(T value, cudaSurfaceObject_t surface, int x, int y, int z);
template <class T>
T __ldg(const T* address);
template <class T>
T __shfl_down_sync(unsigned lanes, T value, int distance);
int __double2int_rn(double value);

unsigned long long atomicAdd(unsigned long long* address, unsigned long long value);
unsigned long long atomicMin(unsigned long long* address, unsigned long long value);
unsigned long long atomicMax(unsigned long long* address, unsigned long long value);
int atomicMin(int* address, int value);
int atomicMax(int* address, int value);
void __syncthreads();

// In place of cuda_pipeline_primitives.h.
#define _CUDA_PIPELINE_PRIMITIVES_H_
void __pipeline_memcpy_async(void* to, const void* from, size_t bytes);
void __pipeline_commit();
void __pipeline_wait_prior(size_t batches);
