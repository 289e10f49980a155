#include "simulation/problem.hpp"

#include "io/solid_cells.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "transport/transport.hpp"

namespace footpoint {

Deck load_deck(const Communicator& ranks, const std::filesystem::path& path,
               const std::vector<std::string>& overrides) {
  std::string text;
  ranks.on_root([&] { text = read_deck_text(path); });
  text = ranks.broadcast(text);
  return ranks.together([&] {
    Deck deck = parse_deck(text, path, overrides);
    for (const FileVariable& variable : file_variables(deck)) InputField(variable, deck.grid);
    return deck;
  });
}

Problem::Problem(Deck deck, const Communicator& ranks)
    : deck_(std::move(deck)),
      ranks_(ranks),
      decomposition_(ranks.together([&] { return Decomposition(deck_.grid, ranks.size()); })),
      block_(decomposition_.block(ranks.rank())),
      solid_(ranks.together([&] { return solid_cells(deck_, block_); })),
      velocity_(deck_, ranks, block_, solid_),
      planner_(deck_, velocity_),
      reach_(planner_.reach()),
      layout_(
          ranks.together([&] { return make_layout(block_, Transport::halo_for(reach_, deck_)); })) {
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
  const std::string split = ranks_.size() == 1
                                ? "1 rank"
                                : fmt::format("{} ranks ({})", ranks_.size(),
                                              describe_shape(decomposition_.parts(), dimensions));
  return fmt::format("{} cells on {}, halo {}", describe_shape(deck_.grid.cells, dimensions), split,
                     describe_shape(layout_.halo, dimensions));
}

}  // namespace footpoint
