#pragma once

#include <Kokkos_Core.hpp>

#include "kernels.hpp"
#include "rows.hpp"

namespace footpoint::portable {

/// Runs a kernel on one piece of work. On an accelerator that is one cell. On the host it is a band
/// of rows in one layer, and a band is swept along z, so that the layers it reads stay in the
/// cache.
template <class Device, class K>
struct Work {
  Device device;
  K kernel;
  Box box;
  int rows = rows_in_band();

  int rows_in_band() const {
    constexpr int cells_in_band = 1 << 15;
    const int threads = Execution().concurrency();
    const int for_cache = (box.extent(1) * std::int64_t{box.extent(0)} - 1) / cells_in_band + 1;
    const int bands = std::max(for_cache, (4 * threads - 1) / box.extent(2) + 1);
    return (box.extent(1) - 1) / bands + 1;
  }

  std::int64_t pieces() const {
    return runs_on_host ? std::int64_t{(box.extent(1) - 1) / rows + 1} * box.extent(2)
                        : box.count();
  }

  template <class... Total>
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t piece, Total&... total) const {
    if constexpr (runs_on_host) {
      Index3 first = shifted(box.lower, {0, static_cast<int>(piece / box.extent(2)) * rows,
                                         static_cast<int>(piece % box.extent(2))});
      for (const int end = lesser(first[1] + rows, box.upper[1]); first[1] < end; ++first[1])
        run_row(device, kernel, first, box.extent(0), total...);
    } else {
      run_on(device, kernel, box.cell_numbered(piece), total...);
    }
  }
};

template <class Device, class K>
struct ReductionWork : Work<Device, K> {
  using value_type = typename K::Result;

  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t piece, value_type& total) const {
    value_type part;
    Work<Device, K>::operator()(piece, part);
    total += part;
  }
};

template <class Device, class K>
void launch_functor(const Device& device, const K& kernel, const Box& box) {
  const Work<Device, K> work{device, kernel, box};
  const Kokkos::RangePolicy<Execution, Kokkos::IndexType<std::int64_t>> range(0, work.pieces());
  if constexpr (ReductionKernel<K>) {
    const Kokkos::View<typename K::Result, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> result(
        kernel.result);
    Kokkos::parallel_reduce("footpoint", range, ReductionWork<Device, K>{work}, result);
  } else {
    Kokkos::parallel_for("footpoint", range, work);
  }
}

}  // namespace footpoint::portable
