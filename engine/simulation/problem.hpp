#pragma once

#include "domain/domain.hpp"
#include "transport/step_planner.hpp"

namespace footpoint {

/// Collective. The root reads the file, and every rank parses it and binds it to its files.
Deck load_deck(const Communicator& ranks, const std::filesystem::path& path,
               const std::vector<std::string>& overrides);

/// All that follows from a deck and its files with no device: blocks, speeds, steps and halos.
class Problem {
 public:
  /// Collective. `blocks`, if given, are those of all ranks.
  Problem(Deck deck, const Communicator& ranks, const std::vector<Box>& blocks = {});
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;

  const Deck& deck() const { return deck_; }
  const Communicator& ranks() const { return ranks_; }
  const Partition& partition() const { return partition_; }
  const Partition& velocity_partition() const { return velocity_partition_; }
  const Block& block() const { return partition_.block; }
  const HostSolids& solids() const { return solids_; }
  const VelocityModel& velocity() const { return velocity_; }
  const StepPlanner& planner() const { return planner_; }
  const Vec3<double>& reach() const { return reach_; }
  const Layout& layout() const { return partition_.layout; }

  /// The first time after `time` at which a snapshot is due.
  double next_output(double time) const;

  /// "256 x 256 cells on 4 ranks (2 x 2), halo 6 x 6"
  std::string describe() const;

 private:
  void note_polar_rows();

  Deck deck_;
  const Communicator& ranks_;
  Partition velocity_partition_;
  Partition partition_;
  HostSolids solids_;
  VelocityModel velocity_;
  StepPlanner planner_;
  Vec3<double> reach_;
};

}  // namespace footpoint
