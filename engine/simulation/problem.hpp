#pragma once

#include "domain/decomposition.hpp"
#include "transport/step_planner.hpp"

namespace footpoint {

/// Collective. The root reads the file, and every rank parses it.
Deck load_deck(const Communicator& ranks, const std::filesystem::path& path,
               const std::vector<std::string>& overrides);

/// All that follows from a deck and its files with no device: blocks, speeds, steps and halos.
class Problem {
 public:
  /// Collective.
  Problem(Deck deck, const Communicator& ranks);
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  const Deck& deck() const { return deck_; }
  const Communicator& ranks() const { return ranks_; }
  const Decomposition& decomposition() const { return decomposition_; }
  const Block& block() const { return block_; }
  const CellTest& solid() const { return solid_; }
  const VelocityModel& velocity() const { return velocity_; }
  const StepPlanner& planner() const { return planner_; }
  const Vec3<double>& reach() const { return reach_; }
  const Layout& layout() const { return layout_; }

  /// The first time after `time` at which a snapshot is due.
  double next_output(double time) const;

  /// "256 x 256 cells on 4 ranks (2 x 2), halo 6 x 6"
  std::string describe() const;

 private:
  Deck deck_;
  const Communicator& ranks_;
  Decomposition decomposition_;
  Block block_;
  CellTest solid_;
  VelocityModel velocity_;
  StepPlanner planner_;
  Vec3<double> reach_;
  Layout layout_;
};

}  // namespace footpoint
