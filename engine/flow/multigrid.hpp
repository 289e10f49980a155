#pragma once

#include <deque>

#include "flow/level.hpp"

namespace footpoint {

/// A V-cycle for the pressure's Laplacian. It is symmetric, so it can precondition conjugate
/// gradients, and every cell's arithmetic is the same on any number of ranks.
class Multigrid {
 public:
  /// The finest level gets `spare_fields` for the caller.
  Multigrid(const Domain& domain, const Deck& deck, int spare_fields);

  /// The values that it allocates on this rank.
  static std::int64_t values_needed(const Partition& partition, const Communicator& ranks,
                                    const Deck& deck, int spare_fields);

  Level& finest() { return levels_.front(); }

  /// Collective.
  void set_solids(const Solids& solids);
  /// Collective. Sets the finest level's solution to about A⁻¹ of what it is given.
  void cycle();

 private:
  Coarsening coarsening(std::size_t coarse) const;
  bool splits_pairs(std::size_t coarse) const;
  void smooth(Level& level, bool from_zero) const;
  void restrict_to(std::size_t coarse, const Fields& from, const Fields& to, int face_axis);

  const Communicator& ranks_;
  Communicator self_{MPI_COMM_SELF};
  std::deque<Level> levels_;
  std::vector<double> weights_;
  Buffer gathered_;
  std::optional<HostField> gathered_on_host_;
};

}  // namespace footpoint
