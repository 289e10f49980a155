#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)

inline void __pipeline_memcpy_async(void* to, const void* from, std::size_t bytes) {
  if ((reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from)) % bytes != 0)
    std::abort();  // a GPU faults on a misaligned copy
  std::memcpy(to, from, bytes);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(int) {}

// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
