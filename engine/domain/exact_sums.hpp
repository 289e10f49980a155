#pragma once

#include "domain/reductions.hpp"

namespace footpoint {

/// Runs one kind of reduction over all ranks, to a result that no decomposition can change.
template <ReductionKernel K>
class ExactSums {
 public:
  explicit ExactSums(Reductions& reductions) : reductions_(&reductions) {}

  /// The results are there once the Reductions have finished. The sums' format follows from the
  /// largest term. The last call's format usually still fits; if not, the kernel runs again.
  void start(K kernel, const Box& box) {
    static_assert(sizeof(tally_) <= sizeof(Reductions::Slot::words));
    const auto launch = [this, kernel, box](void* result) mutable {
      kernel.result = static_cast<typename K::Result*>(result);
      kernel.fixed = format_;
      reductions_->domain().backend.launch(kernel, box);
    };
    const auto accept = [this](const Reductions::Slot& total) {
      std::copy_n(total.words, K::Result::sums, tally_.sum);
      std::copy_n(total.words + K::Result::sums, K::Result::maxima, tally_.maximum);
      // A cell gives at most one term for each of its faces.
      const std::int64_t terms = 6 * reductions_->domain().grid().box().count();
      const FixedPoint used =
          std::exchange(format_, FixedPoint::for_sum(tally_.magnitude(), terms));
      return format_ == used;
    };
    reductions_->start({K::Result::sums, launch, accept});
  }

  /// Collective.
  void run(const K& kernel, const Box& box) {
    start(kernel, box);
    reductions_->finish();
  }

  /// The sum whose two limbs start at `position`, and one that has a single limb.
  double sum(int position) const { return format_.value(&tally_.sum[position]); }
  double rough_sum(int position) const { return format_.high_value(tally_.sum[position]); }
  std::uint64_t maximum(int position) const { return tally_.maximum[position]; }

 private:
  Reductions* reductions_;
  FixedPoint format_;
  typename K::Result tally_;
};

}  // namespace footpoint
