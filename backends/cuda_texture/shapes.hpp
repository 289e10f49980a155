#pragma once

#include "numerics/kernel.hpp"
#include "warp_pack.hpp"

namespace footpoint::cuda {

inline constexpr int block_threads = 256;
inline constexpr int block_rows = block_threads / warp_size;

/// How a kernel is spread over threads.
struct Shape {
  int x = warp_size;  ///< threads of a block along x and y; z takes the rest
  int y = block_rows;
  int column = 1;           ///< cells per thread
  int resident_blocks = 1;  ///< asked of each multiprocessor, which caps the registers
  int columns = 1;          ///< that a thread takes, one after another
  int width = 1;            ///< of its packs
};

/// Reductions that stream and store nothing, so a cell may be read twice.
template <class K>
concept OnlyReads =
    std::is_base_of_v<Weigh, K> || std::is_same_v<K, Dot> || std::is_same_v<K, FindLargest>;

/// The fastest shapes found on an H100.
template <class Real, class K>
constexpr Shape shape_of() {
  constexpr bool single = sizeof(Real) == sizeof(float);
  if constexpr (std::is_base_of_v<Advect, K>) {
    if (K::column_axis == 1) return {32, 8, K::points == 2 ? 4 : 2, single ? 4 : 2};
    if (K::points == 2) return single ? Shape{32, 8, 4, K::lean ? 6 : 4} : Shape{32, 8, 2, 3};
    return {32, 8, 1, single ? 3 : 2, 8};
  } else if constexpr (std::is_base_of_v<WriteVelocity, K>) {
    if (K::interpreted) return {16, 16, 1, 2};
    if (K::kind == one_record && single) return {16, 16, 8, ReductionKernel<K> ? 3 : 4};
    if (K::kind != products_only) return {16, K::column_axis == 2 ? 4 : 16, 4, 4};
    return {8, 8, single ? 8 : 4, 4, K::column_axis == 2 ? 8 : 1};
  } else if constexpr (std::is_base_of_v<AdvectNearSolids, K>) {
    return {32, 8, 8, 2};
  } else if constexpr (ReductionKernel<K>) {
    if (!StreamKernel<K>) return {.columns = 4};
    return {.resident_blocks = OnlyReads<K> && single ? 4 : 3,
            .columns = OnlyReads<K> ? 4 : 1,
            .width = single ? 4 : 2};
  } else if constexpr (ColumnKernel<K>) {
    return {32, 8, 4, 4};
  } else {
    return {};
  }
}

/// For advection through shared memory.
struct TileShape {
  int column;
  int group;  ///< of cells that are unrolled
  bool windowed;
  int resident_blocks;
};

template <class K>
constexpr TileShape tile_shape_of() {
  if (K::points > 4) return {8, 1, false, K::kind == staggered ? 3 : 2};
  // A third block hides more of the tracing. A window pays where that is a smaller share.
  return K::kind == simple || K::kind == staggered ? TileShape{8, 8, false, 3}
                                                   : TileShape{8, 4, true, 2};
}

/// For a kernel that streams, as far as whole packs cover its rows.
template <class Real>
inline constexpr Shape packed_shape{.resident_blocks = 6,
                                    .width = sizeof(Real) == sizeof(float) ? 4 : 2};

}  // namespace footpoint::cuda
