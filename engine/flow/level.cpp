#include "flow/level.hpp"

namespace footpoint {
namespace {

/// A smaller level is quicker to repeat on every rank than to share.
constexpr std::int64_t most_gathered_cells = 1 << 13;

LevelPlan coarsened(const LevelPlan& fine, const Communicator& ranks) {
  constexpr double most_stretch = 1.42;
  LevelPlan plan = fine;
  Geometry& grid = plan.grid;
  double finest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (grid.cells[axis] > 1) finest = std::min(finest, grid.spacing[axis]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    const int halving = grid.cells[axis] > 1 && grid.spacing[axis] < most_stretch * finest ? 1 : 0;
    plan.halving[axis] = halving;
    plan.width[axis] <<= halving;
    grid.axes[axis].cells = (grid.cells[axis] + halving) >> halving;
    grid.axes[axis].step *= 1 + halving;
  }
  grid.measure();
  plan.decomposition = fine.decomposition.coarsened(grid, plan.halving);
  bool too_small = grid.box().count() <= most_gathered_cells;
  for (int axis = 0; axis < 3; ++axis) too_small |= plan.decomposition.thinnest_block(axis) == 0;
  if (too_small && ranks.size() > 1) {
    plan.decomposition = Decomposition(grid, 1);
    plan.rank = 0;
    plan.gathered = true;
  }
  return plan;
}

}  // namespace

Partition LevelPlan::partition() const {
  const Block block = decomposition.block(rank);
  return {&grid, decomposition, block, make_layout(block, {1, 1, grid.dimensions - 2})};
}

std::vector<LevelPlan> plan_levels(const Partition& partition, const Communicator& ranks) {
  std::vector<LevelPlan> plans{{partition.grid(), partition.decomposition, ranks.rank()}};
  while (plans.back().grid.box().count() > 1) plans.push_back(coarsened(plans.back(), ranks));
  return plans;
}

Level::Level(LevelPlan plan, const Domain& fine, const Communicator& self, const Deck& deck,
             int spare_fields)
    : plan_(std::move(plan)),
      domain_(plan_.partition(), plan_.gathered ? self : fine.ranks, fine.backend, fine.precision,
              fine.gpu_aware_mpi),
      halo_(domain_, 1),
      storage_(domain_, 3 + spare_fields),
      apertures_(domain_, field_count(deck) - 3) {
  domain_.clear(storage_.fields());
  given = storage_.fields().slice(0);
  solution = storage_.fields().slice(1);
  scratch = storage_.fields().slice(2);
  laplacian_.apertures = apertures_.fields();
  for (int axis = 0; axis < 3; ++axis) tabulate(axis, fine.grid(), deck.flow.value());
}

void Level::tabulate(int axis, const Geometry& fine, const FlowSpec& flow) {
  const int count = plan_.grid.cells[axis];
  const auto width = [&](int index) -> double {
    const int start = plan_.grid.inside(axis, index) * plan_.width[axis];
    return std::min(plan_.width[axis], fine.cells[axis] - start);
  };
  const auto link = [&](int face) {
    if (axis >= fine.dimensions || (fine.periodic(axis) && count == 1)) return 0.0;
    if (fine.periodic(axis) || (face > 0 && face < count))
      return 2 / (width(face - 1) + width(face));
    return flow.faces[axis][face == 0 ? 0 : 1].kind == FlowFace::outflow ? 2 / width(face) : 0;
  };
  const auto upload = [&](const std::vector<double>& values) {
    const HostField host(domain_.precision, values.size());
    host.assign(values);
    void* table = tables_.emplace_back(domain_.backend, host.bytes()).data();
    domain_.backend.upload(table, host.data(), host.bytes());
    return table;
  };
  const double per_cell = fine.cells_per_finest()[axis];
  std::vector<double> widths;
  std::vector<double> links;
  for (int n = 0; n <= domain_.block.cells[axis]; ++n) {
    widths.push_back(width(domain_.block.first[axis] + n));
    links.push_back(link(domain_.block.first[axis] + n) * per_cell * per_cell);
  }
  laplacian_.widths[axis] = upload(widths);
  laplacian_.links[axis] = upload(links);
}

void Level::fill(const Fields& field) {
  halo_.fill(field, {.depth = domain_.layout.halo, .keeps_outer = true});
}

void Level::fill_apertures() {
  for (int axis = 0; axis < laplacian_.apertures.count; ++axis)
    halo_.fill(laplacian_.apertures.slice(axis));
}

}  // namespace footpoint
