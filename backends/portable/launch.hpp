#pragma once

#include <Kokkos_Core.hpp>

#include "numerics/kernel.hpp"

namespace footpoint::portable {

using Execution = Kokkos::DefaultExecutionSpace;
using Space = Execution::memory_space;

inline constexpr bool runs_on_host = std::is_same_v<Space, Kokkos::HostSpace>;

/// Runs a kernel on one piece of work: a row along x on the host, one cell on an accelerator.
template <class Device, class K>
struct Work {
  Device device;
  K kernel;
  Box box;

  std::int64_t pieces() const { return runs_on_host ? box.count() / box.extent(0) : box.count(); }

  template <class... Total>
  KOKKOS_INLINE_FUNCTION void operator()(std::int64_t piece, Total&... total) const {
    // Copies on the stack: no store can alias them, so they stay in registers along the row.
    const Device local_device = device;
    const K local = kernel;
    const int length = runs_on_host ? box.extent(0) : 1;
    const Index3 first = box.cell_numbered(piece * length);
    for (int n = 0; n < length; ++n) {
      const Index3 cell{first[0] + n, first[1], first[2]};
      if constexpr (ColumnKernel<K>) {
        local.template column<1>(local_device, cell, 1);
      } else {
        local(local_device, cell, total...);
      }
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
void launch_on(const Device& device, const K& kernel, const Box& box) {
  const Work<Device, K> work{device, kernel, box};
  const Kokkos::RangePolicy<Execution, Kokkos::IndexType<std::int64_t>> range(0, work.pieces());
  if constexpr (ReductionKernel<K>) {
    const Kokkos::View<typename K::Result, Space, Kokkos::MemoryUnmanaged> result(kernel.result);
    Kokkos::parallel_reduce("footpoint", range, ReductionWork<Device, K>{work}, result);
  } else {
    Kokkos::parallel_for("footpoint", range, work);
  }
}

}  // namespace footpoint::portable
