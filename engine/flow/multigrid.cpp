#include "flow/multigrid.hpp"

#include <numbers>

namespace footpoint {
namespace {

/// Jacobi weights whose sweeps together make the Chebyshev polynomial for the eigenvalues of D⁻¹A
/// that the next level cannot hold. None of those exceeds 2.
std::vector<double> smoothing_weights(int dimensions) {
  constexpr int sweeps = 3;
  const double lowest = 1.3 / dimensions;
  std::vector<double> weights(sweeps);
  for (int n = 0; n < sweeps; ++n) {
    const double root = std::cos(std::numbers::pi * (n + 0.5) / sweeps);
    weights[n] = 2 / (2 + lowest + (2 - lowest) * root);
  }
  return weights;
}

}  // namespace

Multigrid::Multigrid(const Domain& domain, const Deck& deck, int spare_fields)
    : ranks_(domain.ranks), weights_(smoothing_weights(domain.grid().dimensions)) {
  for (const LevelPlan& plan : plan_levels(domain, ranks_)) {
    levels_.emplace_back(plan, domain, self_, deck, levels_.empty() ? spare_fields : 0);
    if (!plan.gathered || gathered_on_host_) continue;
    gathered_on_host_.emplace(domain.backend, domain.precision, plan.grid.box().count());
    gathered_ = Buffer(domain.backend, gathered_on_host_->bytes());
  }
}

std::int64_t Multigrid::values_needed(const Partition& partition, const Communicator& ranks,
                                      const Deck& deck, int spare_fields) {
  std::int64_t values = 0;
  for (const LevelPlan& plan : plan_levels(partition, ranks))
    values +=
        plan.partition().layout.size * (Level::field_count(deck) + std::exchange(spare_fields, 0));
  return values;
}

Coarsening Multigrid::coarsening(std::size_t coarse) const {
  const Level& level = levels_[coarse];
  return {levels_[coarse - 1].domain().block, level.domain().block.first, level.plan().halving};
}

bool Multigrid::splits_pairs(std::size_t coarse) const {
  return levels_[coarse - 1].domain().decomposition.splits_pairs(levels_[coarse].plan().halving);
}

void Multigrid::set_solids(const Solids& solids) {
  const auto apertures = [&](std::size_t n, int axis) {
    return levels_[n].laplacian().apertures.slice(axis);
  };
  for (std::size_t n = 0; n < levels_.size(); ++n) {
    for (int axis = 0; axis < finest().laplacian().apertures.count; ++axis) {
      n == 0 ? finest().launch(OpenFaces{.to = apertures(0, axis), .solids = solids, .axis = axis})
             : restrict_to(n, apertures(n - 1, axis), apertures(n, axis), axis);
    }
    levels_[n].fill_apertures();
  }
}

void Multigrid::restrict_to(std::size_t coarse, const Fields& from, const Fields& to,
                            int face_axis) {
  const Level& level = levels_[coarse];
  level.launch(Restrict{to, from, coarsening(coarse), face_axis});
  if (level.plan().gathered == levels_[coarse - 1].plan().gathered) return;
  // Each value is 0 on all ranks but one.
  const HostField& host = gathered_on_host_.value();
  const Fields dense{gathered_.data()};
  level.domain().download(to, dense, host, {});
  MPI_Allreduce(MPI_IN_PLACE, host.data(), static_cast<int>(host.bytes()), MPI_BYTE, MPI_BOR,
                ranks_.handle());
  level.domain().upload(host, dense, to);
}

void Multigrid::smooth(Level& level, bool from_zero) const {
  for (const double weight : weights_) {
    if (!from_zero) level.fill(level.solution);
    level.launch(Smooth{.to = level.scratch,
                        .from = std::exchange(from_zero, false) ? Fields{} : level.solution,
                        .given = level.given,
                        .laplacian = level.laplacian(),
                        .weight = weight});
    std::swap(level.solution, level.scratch);
  }
}

void Multigrid::cycle() {
  for (std::size_t coarse = 1; coarse < levels_.size(); ++coarse) {
    Level& level = levels_[coarse - 1];
    smooth(level, true);
    level.fill(level.solution);
    level.launch(Residual{.to = level.scratch,
                          .from = level.solution,
                          .given = level.given,
                          .laplacian = level.laplacian()});
    if (splits_pairs(coarse)) level.fill(level.scratch);
    restrict_to(coarse, level.scratch, levels_[coarse].given, -1);
  }
  smooth(levels_.back(), true);
  for (std::size_t coarse = levels_.size() - 1; coarse > 0; --coarse) {
    Level& level = levels_[coarse - 1];
    if (splits_pairs(coarse)) levels_[coarse].fill(levels_[coarse].solution);
    level.launch(Prolong{
        .to = level.solution, .from = levels_[coarse].solution, .levels = coarsening(coarse)});
    smooth(level, false);
  }
}

}  // namespace footpoint
