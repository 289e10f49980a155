#pragma once

#include "deck/deck.hpp"
#include "domain/halo_exchange.hpp"

namespace footpoint {

/// Which cells a level of the multigrid has, and who holds them.
struct LevelPlan {
  Partition partition() const;

  Geometry grid;
  Decomposition decomposition;
  int rank = 0;           ///< in that decomposition
  Index3 width{1, 1, 1};  ///< of a cell, in the finest cells; the last along an axis may be less
  Index3 halving;         ///< from the level above
  bool gathered = false;  ///< every rank holds all of it
};

/// From the grid itself down to a single cell. Only the axes with the finest cells are coarsened,
/// which keeps cells near cubes, as a pointwise smoother needs.
std::vector<LevelPlan> plan_levels(const Partition& partition, const Communicator& ranks);

/// One grid of the multigrid, with its operator and fields. Ghost cells beyond the grid stay 0.
class Level {
 public:
  /// `fine` is the domain of the flow, and `self` holds this rank alone.
  Level(LevelPlan plan, const Domain& fine, const Communicator& self, const Deck& deck,
        int spare_fields);
  Level(const Level&) = delete;
  Level& operator=(const Level&) = delete;

  static int field_count(const Deck& deck) {
    return 3 + (deck.has_solids() ? deck.grid.dimensions : 0);
  }

  const LevelPlan& plan() const { return plan_; }
  const Domain& domain() const { return domain_; }
  const Laplacian& laplacian() const { return laplacian_; }
  Fields spare(int n) const { return storage_.fields().slice(3 + n); }

  void launch(const Kernel& kernel) const {
    domain_.backend.launch(kernel, domain_.layout.interior());
  }
  /// Both are collective.
  void fill(const Fields& field);
  void fill_apertures();

  Fields given;
  Fields solution;
  Fields scratch;

 private:
  void tabulate(int axis, const Geometry& fine, const FlowSpec& flow);

  LevelPlan plan_;
  Domain domain_;
  HaloExchange halo_;
  FieldStorage storage_;
  FieldStorage apertures_;
  std::vector<Buffer> tables_;
  Laplacian laplacian_;
};

}  // namespace footpoint
