#pragma once

#include "numerics/kernel.hpp"

namespace footpoint::cuda {

inline constexpr int warp_size = 32;
inline constexpr int block_threads = 256;

/// How a kernel is spread over threads.
struct Shape {
  int x = warp_size;  ///< threads of a block along x and y; z takes the rest
  int y = block_threads / warp_size;
  int column = 1;           ///< cells per thread
  int resident_blocks = 1;  ///< asked of each multiprocessor, which caps the registers
  int columns = 1;          ///< that a thread takes, one after another
};

/// The fastest shapes found on an H100.
template <class Real, class K>
constexpr Shape shape_of() {
  constexpr bool single = sizeof(Real) == sizeof(float);
  if constexpr (std::is_base_of_v<Advect, K>) {
    if (K::column_axis == 1) return {32, 8, K::points == 2 ? 4 : 2, single ? 4 : 2};
    if (K::points == 2) return single ? Shape{32, 8, 4, K::lean ? 6 : 4} : Shape{32, 8, 2, 3};
    return {32, 8, single && K::points == 4 ? 8 : 1, 2};
  } else if constexpr (std::is_base_of_v<WriteVelocity, K>) {
    return K::interpreted ? Shape{16, 16, 1, 2}
                          : Shape{8, 8, single ? 8 : 4, 4, K::column_axis == 2 ? 8 : 1};
  } else if constexpr (ColumnKernel<K>) {
    return {32, 8, 4, 4};
  } else {
    return {};
  }
}

}  // namespace footpoint::cuda
