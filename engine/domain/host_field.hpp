#pragma once

#include <variant>
#include <vector>

#include "backend/backend.hpp"

namespace footpoint {

/// The cells of one block in host memory, x fastest, in the precision of the run.
class HostField {
 public:
  HostField(Precision precision, std::size_t count) : precision_(precision) {
    if (precision == Precision::float32) {
      values_.emplace<std::vector<float>>(count);
    } else {
      values_.emplace<std::vector<double>>(count);
    }
  }

  /// Calls `use` with the std::vector that holds the values.
  template <class Use>
  decltype(auto) visit(const Use& use) const {
    return std::visit(use, values_);
  }

  template <class Use>
  decltype(auto) visit(const Use& use) {
    return std::visit(use, values_);
  }

  Precision precision() const { return precision_; }

  std::size_t count() const {
    return visit([](const auto& values) { return values.size(); });
  }

  std::size_t bytes() const { return count() * bytes_per_value(precision_); }

  void* data() {
    return visit([](auto& values) -> void* { return values.data(); });
  }

  const void* data() const {
    return visit([](const auto& values) -> const void* { return values.data(); });
  }

 private:
  Precision precision_;
  std::variant<std::vector<float>, std::vector<double>> values_;
};

}  // namespace footpoint
