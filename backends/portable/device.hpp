#pragma once

#include <Kokkos_Core.hpp>

#include "numerics/array_velocity.hpp"

namespace footpoint::portable {

template <class Value>
struct ArrayDevice : ArrayVelocity<Value> {
  KOKKOS_INLINE_FUNCTION void atomic_min(std::uint64_t* address, std::uint64_t value) const {
    Kokkos::atomic_fetch_min(address, value);
  }
};

}  // namespace footpoint::portable
