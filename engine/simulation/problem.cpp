#include "simulation/problem.hpp"

#include <format>

#include "input/binding.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "transport/transport.hpp"

namespace footpoint {
namespace {

Partition share_of(const Geometry& grid, const Decomposition& decomposition,
                   const Communicator& ranks) {
  return {&grid, decomposition, decomposition.block(ranks.rank()), {}};
}

}  // namespace

Deck load_deck(const Communicator& ranks, const std::filesystem::path& path,
               const std::vector<std::string>& overrides) {
  std::string text;
  ranks.on_root([&] { text = read_deck_text(path); });
  text = ranks.broadcast(text);
  return ranks.together([&] {
    Deck deck = parse_deck(text, path, overrides);
    bind_files(deck);
    return deck;
  });
}

Problem::Problem(Deck deck, const Communicator& ranks, const std::vector<Box>& blocks)
    : deck_(std::move(deck)),
      ranks_(ranks),
      velocity_partition_(share_of(deck_.velocity_grid, ranks.together([&] {
        return blocks.empty() ? Decomposition(deck_.velocity_grid, ranks.size())
                              : Decomposition(deck_.velocity_grid, blocks);
      }),
                                   ranks)),
      partition_(
          share_of(deck_.grid, velocity_partition_.decomposition.refined(deck_.grid), ranks)),
      solids_(ranks.together([&] { return HostSolids(deck_, block()); })),
      velocity_(deck_, ranks, velocity_partition_.block, solids_),
      planner_(deck_, velocity_),
      reach_(planner_.reach()) {
  deck_.has_land = ranks.any(solids_.land.any());
  const Index3 halo = Transport::halo_for(reach_, deck_);
  Index3 velocity_halo = halo;
  // With any refinement, even a ghost cell's own velocity is interpolated, along every axis.
  for (int axis = 0; deck_.refinement().any() && axis < deck_.grid.dimensions; ++axis) {
    const int factor = deck_.grid_spec.refine[axis];
    velocity_halo[axis] = (halo[axis] + factor - 1) / factor + 1;
  }
  ranks.together([&] {
    partition_.layout = make_layout(block(), halo);
    velocity_partition_.layout = make_layout(velocity_partition_.block, velocity_halo);
  });
  if (deck_.grid.spherical) note_polar_rows();
}

void Problem::note_polar_rows() {
  constexpr double narrow = 0.25;
  const Peaks peaks = velocity_.first_peaks();
  const int row = peaks[0].cell[1];
  const double ring = deck_.velocity_grid.slices[1][row].ring;
  if (fastest_axis(peaks) != 0 || peaks[0].bound == 0 || ring > narrow) return;
  deck_.notes.push_back(std::format(
      "the step is limited near a pole: cells at latitude {:.4g} are {:.2g} times narrower than at "
      "the equator; grid.crop = {{ y = [-75, 75] }} leaves such rows out",
      deck_.velocity_grid.centre(1, row), 1 / ring));
}

double Problem::next_output(double time) const {
  constexpr double rounding = 1e-9;
  const double end = deck_.time.duration;
  if (!deck_.output.every) return end;
  const double every = *deck_.output.every;
  const double next = (std::floor(time / every + rounding) + 1) * every;
  return next < end - rounding * every ? next : end;
}

std::string Problem::describe() const {
  const int dimensions = deck_.grid.dimensions;
  const std::string split =
      ranks_.size() == 1
          ? "1 rank"
          : std::format("{} ranks ({})", ranks_.size(),
                        describe_shape(partition_.decomposition.parts(), dimensions));
  return std::format("{} cells on {}, halo {}", describe_shape(deck_.grid.cells, dimensions), split,
                     describe_shape(layout().halo, dimensions));
}

}  // namespace footpoint
