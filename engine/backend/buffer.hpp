#pragma once

#include <memory>
#include <span>

#include "backend/backend.hpp"

namespace footpoint {

/// Owns memory of a backend, which must outlive it.
class Buffer {
 public:
  Buffer() = default;

  Buffer(Backend& backend, std::size_t bytes, Memory memory = Memory::device)
      : address_(bytes == 0 ? nullptr : backend.allocate(bytes, memory), {&backend, memory}) {}

  /// A copy of `values` on the device.
  template <class T>
  static Buffer holding(Backend& backend, std::span<const T> values) {
    Buffer buffer(backend, values.size_bytes());
    if (!values.empty()) backend.upload(buffer.data(), values.data(), values.size_bytes());
    return buffer;
  }

  template <class T = void>
  T* data() const {
    return static_cast<T*>(address_.get());
  }

 private:
  struct Release {
    Backend* backend;
    Memory memory;
    void operator()(void* address) const { backend->release(address, memory); }
  };

  std::unique_ptr<void, Release> address_;
};

}  // namespace footpoint
