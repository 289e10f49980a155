#pragma once

#include "device.hpp"
#include "numerics/kernel.hpp"

namespace footpoint::portable {

using Execution = Kokkos::DefaultExecutionSpace;
using Space = Execution::memory_space;

inline constexpr bool runs_on_host = std::is_same_v<Space, Kokkos::HostSpace>;

// Each precision has a file of its own, so that they compile side by side. Only those two files are
// built for a particular processor.

void launch_on(const ArrayDevice<float>& device, const Kernel& kernel, const Box& box);
void launch_on(const ArrayDevice<double>& device, const Kernel& kernel, const Box& box);

/// The size of the vector registers that they use.
extern const int kernel_register_bytes;

}  // namespace footpoint::portable
