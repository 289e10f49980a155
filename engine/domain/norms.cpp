#include "domain/norms.hpp"

namespace footpoint {

void NormSum::add(double value) {
  const double size = std::isnan(value) ? HUGE_VAL : std::fabs(value);
  count_ += 1;
  absolute_ += size;
  squares_ += size * size;
  max_ = greater(max_, size);
}

void NormSum::add(const HostField& field) {
  field.visit([&](const auto& values) {
    for (const double value : values) add(value);
  });
}

void NormSum::add_difference(const HostField& a, const HostField& b) {
  a.visit([&](const auto& left) {
    b.visit([&](const auto& right) {
      for (std::size_t n = 0; n < left.size(); ++n) add(double{left[n]} - double{right[n]});
    });
  });
}

Norms NormSum::norms() const { return {absolute_ / count_, std::sqrt(squares_ / count_), max_}; }

Norms NormSum::norms_over(const Communicator& ranks) const {
  NormSum total;
  total.count_ = ranks.reduced(count_, MPI_SUM);
  total.absolute_ = ranks.reduced(absolute_, MPI_SUM);
  total.squares_ = ranks.reduced(squares_, MPI_SUM);
  total.max_ = ranks.reduced(max_, MPI_MAX);
  return total.norms();
}

}  // namespace footpoint
