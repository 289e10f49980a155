#include "transport/diffusion.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "support/errors.hpp"

namespace footpoint {
namespace {

/// The most that a cell's two links along an axis add up to.
double strongest_links(const Geometry& grid, int axis) {
  if (grid.metrics().even()) return 2;
  double most = 0;
  for (const Slice& slice : grid.slices[axis]) most = greater(most, slice.link[0] + slice.link[1]);
  const double ring =
      axis == 0 ? lesser(grid.slices[1].front().ring, grid.slices[1].back().ring) : 1;
  return most / (ring * ring);
}

}  // namespace

std::vector<double> exponential_series(double z, double tolerance) {
  // cₖ = 2 e⁻ᶻ Iₖ(z). The ratios Iₖ / Iₖ₋₁ follow stably from far above, and Σ cₖ = 1.
  std::vector<double> series(30 + static_cast<std::size_t>(12 * std::sqrt(z)));
  double ratio = 0;
  for (std::size_t k = series.size() - 1; k > 0; --k) {
    series[k] = ratio = z / (2 * static_cast<double>(k) + z * ratio);
  }
  series[0] = 2;
  std::partial_sum(series.begin(), series.end(), series.begin(), std::multiplies());
  series[0] = 1;
  const double total = std::ranges::fold_left(series, 0.0, std::plus());
  for (double& coefficient : series) coefficient /= total;

  double dropped = series.back();
  while (series.size() > 2 && dropped < tolerance * lesser(1.0, z)) {
    series.pop_back();
    dropped += series.back();
  }
  return series;
}

Diffusion::Diffusion(const Domain& domain, HaloExchange& halo, const Solids& solids, bool needed)
    : domain_(domain), halo_(halo), solids_(solids), work_(domain, needed ? 1 : 0) {}

void Diffusion::apply(const Fields& tracer, const Vec3<double>& spread, const Range& range,
                      const Fields& scratch) {
  constexpr double largest_z = 1e10;
  const Geometry& grid = domain_.grid();
  DiffusionStage stage{.tracer = tracer,
                       .solids = solids_,
                       .dimensions = grid.dimensions,
                       .metrics = domain_.metrics};
  double z = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    if (grid.cells[axis] > 1)
      stage.weight[axis] = spread[axis] / (grid.spacing[axis] * grid.spacing[axis]);
    z += strongest_links(grid, axis) * stage.weight[axis];
  }
  if (z == 0) return;
  if (z > largest_z) {
    throw SharedError(exit_failure,
                      std::format("diffusivity · dt / spacing² is {:.3g}, and the limit is "
                                  "{:g}; check its units, or set a shorter dt",
                                  z, largest_z));
  }
  for (double& weight : stage.weight.along) weight /= z;

  const std::vector<double> series =
      exponential_series(z, domain_.precision == Precision::float32 ? 3e-8 : 1e-15);
  const HaloExchange::Request one_deep = halo_.one_deep();
  halo_.fill(tracer, one_deep);
  stage.older = work_.fields();
  Fields spare = scratch;
  double tail = 0;
  for (std::size_t k = series.size() - 1; k > 0; --k) {
    tail += series[k];
    stage.beta += tail;
    stage.factor = k == 1 ? 1 : 2;
    stage.older_is_zero = k + 2 >= series.size();
    if (stage.newer.data != nullptr) halo_.fill(stage.newer, one_deep);
    domain_.backend.launch(stage, domain_.layout.interior());
    stage.newer = stage.older;
    std::swap(stage.older, spare);
  }
  domain_.backend.launch(FinishDiffusion{tracer, stage.newer, range}, domain_.layout.interior());
}

}  // namespace footpoint
