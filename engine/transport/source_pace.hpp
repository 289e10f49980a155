#pragma once

#include "deck/deck.hpp"
#include "velocity/peak.hpp"

namespace footpoint {

/// The limits that sources put on a step chosen from `cfl`. A slow flow alone would allow steps
/// that pass over a source's changes, or add all that it emits before any has diffused.
class SourcePace {
 public:
  explicit SourcePace(const Deck& deck);

  double longest_step() const { return longest_step_; }
  bool varies() const { return !changing_.empty(); }

  /// Whether each source's value at the middle of `times` stands for its mean.
  bool resolves(const Interval& times) const;

 private:
  struct Changing {
    Expression expression;
    double peak;  ///< over the run
  };

  const Geometry& grid_;
  double shortest_step_;
  double longest_step_ = HUGE_VAL;
  std::vector<Changing> changing_;
};

}  // namespace footpoint
