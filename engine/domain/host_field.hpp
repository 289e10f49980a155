#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "backend/buffer.hpp"

namespace footpoint {

/// Values in host memory, in the precision of the run. Copies share them.
class HostField {
 public:
  /// The values are not set, so pages that are never written cost nothing.
  HostField(Precision precision, std::size_t count)
      : precision_(precision),
        count_(count),
        values_(::operator new(bytes()), [](void* values) { ::operator delete(values); }) {}

  /// In memory that `backend` copies at full speed.
  HostField(Backend& backend, Precision precision, std::size_t count)
      : precision_(precision), count_(count) {
    const auto buffer = std::make_shared<Buffer>(backend, bytes(), Memory::staging);
    values_ = {buffer, buffer->data()};
  }

  /// Calls `use` with a std::span of the values.
  template <class Use>
  void visit(const Use& use) const {
    precision_ == Precision::float32 ? use(std::span(static_cast<float*>(data()), count_))
                                     : use(std::span(static_cast<double*>(data()), count_));
  }

  /// Takes as many values as it holds, in its own precision.
  template <class Values>
  void assign(const Values& source) const {
    visit([&](auto own) { std::copy_n(source.begin(), own.size(), own.begin()); });
  }

  Precision precision() const { return precision_; }
  std::size_t bytes() const { return count_ * bytes_per_value(precision_); }
  void* data() const { return values_.get(); }

 private:
  Precision precision_;
  std::size_t count_;
  std::shared_ptr<void> values_;
};

}  // namespace footpoint
