#pragma once

#include "domain/domain.hpp"

namespace footpoint {

/// Runs one kind of reduction over all ranks, to a result that no decomposition can change.
template <ReductionKernel K>
class ExactSums {
 public:
  explicit ExactSums(const Domain& domain)
      : domain_(&domain), result_(domain.backend, sizeof(typename K::Result)) {}

  /// Collective. The sums' format follows from the largest term. The last call's format usually
  /// still fits; if not, the kernel runs again.
  void run(K kernel, const Box& box) {
    kernel.result = result_.data<typename K::Result>();
    do {
      kernel.fixed = format_;
      domain_->backend.launch(kernel, box);
      domain_->backend.download(&tally_, kernel.result, sizeof(tally_));
      domain_->ranks.reduce(std::span<std::int64_t>(tally_.sum), MPI_SUM);
      domain_->ranks.reduce(std::span<std::uint64_t>(tally_.maximum), MPI_MAX);
      // A cell gives at most one term for each of its faces.
      format_ = FixedPoint::for_sum(tally_.magnitude(), 6 * domain_->grid().box().count());
    } while (format_ != kernel.fixed);
  }

  /// The sum whose two limbs start at `position`, and one that has a single limb.
  double sum(int position) const { return format_.value(&tally_.sum[position]); }
  double rough_sum(int position) const { return format_.high_value(tally_.sum[position]); }
  std::uint64_t maximum(int position) const { return tally_.maximum[position]; }

 private:
  const Domain* domain_;
  Buffer result_;
  FixedPoint format_;
  typename K::Result tally_;
};

}  // namespace footpoint
