#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>

namespace footpoint::cuda {

inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA could not ") + action + ": " +
                             cudaGetErrorString(status));
  }
}

}  // namespace footpoint::cuda
