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
  /// Where terms change from call to call, give their `likely` size. Any format near it is then
  /// kept, so it must not depend on the history of the process.
  void start(K kernel, const Box& box, std::optional<double> likely = {}) {
    static_assert(sizeof(tally_) <= sizeof(Reductions::Slot::words));
    if (likely) format_ = format_for(*likely * leeway);
    const auto launch = [this, kernel, box](void* result) mutable {
      kernel.result = static_cast<typename K::Result*>(result);
      if constexpr (has_sums) kernel.fixed = format_;
      reductions_->domain().backend.launch(kernel, box);
    };
    const auto accept = [this, likely](const Reductions::Slot& total) {
      std::copy_n(total.words, K::Result::sums, tally_.sum);
      std::copy_n(total.words + K::Result::sums, K::Result::maxima, tally_.maximum);
      const double size = tally_.magnitude();
      if (!has_sums || (likely && size <= *likely * leeway && size * leeway >= *likely))
        return true;
      const FixedPoint used = std::exchange(format_, format_for(size));
      return format_ == used;
    };
    reductions_->start({K::Result::sums, launch, accept});
  }

  /// Collective.
  void run(const K& kernel, const Box& box, std::optional<double> likely = {}) {
    start(kernel, box, likely);
    reductions_->finish();
  }

  /// The sum whose two limbs start at `position`, and one that has a single limb.
  double sum(int position) const { return format_.value(&tally_.sum[position]); }
  double rough_sum(int position) const { return format_.high_value(tally_.sum[position]); }
  std::uint64_t maximum(int position) const { return tally_.maximum[position]; }

  /// One that was given to Tally::note.
  double largest(int position) const { return bits_as<double>(tally_.maximum[position]); }

 private:
  static constexpr bool has_sums = requires(K kernel) { kernel.fixed; };
  static constexpr double leeway = 1 << 16;

  FixedPoint format_for(double magnitude) const {
    // A cell gives at most one term for each of its faces.
    return FixedPoint::for_sum(magnitude, 6 * reductions_->domain().grid().box().count());
  }

  Reductions* reductions_;
  FixedPoint format_;
  typename K::Result tally_;
};

}  // namespace footpoint
