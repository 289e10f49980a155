#pragma once

#include "domain/exact_sums.hpp"
#include "flow/multigrid.hpp"

namespace footpoint {

/// Makes a staggered velocity solenoidal:
///   u ← u - h ∇φ,   h² ∇²φ = h div u,
/// by conjugate gradients with a multigrid preconditioner. Every method is collective.
class Projection {
 public:
  static constexpr int spare_fields = 2;

  Projection(Reductions& reductions, const Deck& deck, const Solids& solids);

  void prepare() { multigrid_.set_solids(solids_); }

  /// Takes a velocity with a layer of ghost cells, and returns -h div u.
  const Fields& measure(const Fields& velocity);

  /// Follows `measure`. Returns the iterations taken, which are `iterations` if that is set.
  /// Throws on every rank, with `when` in the message, if the tolerance cannot be met.
  int remove_divergence(const Fields& velocity, const std::string& when,
                        std::optional<int> iterations);

  /// φ, if there was any iteration.
  const Fields& potential() const { return potential_; }

 private:
  int solve(const std::string& when, std::optional<int> iterations);

  const Domain& domain_;
  const FlowSpec& spec_;
  Solids solids_;
  Multigrid multigrid_;
  Fields potential_;
  Fields direction_;
  ExactSums<Diverge> start_;
  ExactSums<Dot> dot_;
  ExactSums<Descend> descent_;
};

}  // namespace footpoint
