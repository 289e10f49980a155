#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

namespace simulated_gpu {

/// Mapped pages. The last is never accessible, and those of the device only while it works.
struct Region {
  char* start;
  std::size_t bytes;
  bool pinned;

  bool holds(const void* address) const { return address >= start && address < start + bytes; }
};

inline std::vector<Region> regions;
inline const std::size_t page = getpagesize();

inline void open_device_memory(bool open) {
  for (const Region& region : regions) {
    if (!region.pinned)
      mprotect(region.start, region.bytes, open ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

inline void* allocate(std::size_t bytes, bool pinned) {
  const std::size_t whole = (bytes + page - 1) / page * page;
  auto* start = static_cast<char*>(
      mmap(nullptr, whole + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pinned) mprotect(start, whole, PROT_READ | PROT_WRITE);
  regions.push_back({start, whole, pinned});
  return start + (whole - bytes) / 256 * 256;
}

inline void release(void* address) {
  std::erase_if(regions, [&](const Region& region) {
    return region.holds(address) && munmap(region.start, region.bytes + page) == 0;
  });
}

inline bool is_allocated(const void* address) {
  return std::any_of(regions.begin(), regions.end(),
                     [&](const Region& region) { return region.holds(address); });
}

/// Whether any word of a kernel points into the heap, which a GPU cannot reach.
template <class Kernel>
bool holds_host_address([[maybe_unused]] const Kernel& kernel) {
#ifdef __clang__
  return false;  // it cannot tell stale padding from an address
#else
  Kernel copy = kernel;
  __builtin_clear_padding(&copy);
  const auto end = reinterpret_cast<std::uintptr_t>(sbrk(0));
  std::array<std::uintptr_t, sizeof(Kernel) / 8> words{};
  std::memcpy(words.data(), &copy, sizeof(words));
  return std::any_of(words.begin(), words.end(),
                     [&](std::uintptr_t word) { return end - word < 1U << 26; });
#endif
}

}  // namespace simulated_gpu
