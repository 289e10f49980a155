#include "simulation/starter_deck.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <format>
#include <sstream>

#include "input/binding.hpp"
#include "simulation/problem.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

namespace fs = std::filesystem;

std::string skeleton(const std::vector<std::string>& files, const fs::path& path) {
  toml::array names;
  for (const fs::path file : files) {
    names.push_back(
        (file.is_absolute() ? file : fs::proximate(file, fs::absolute(path).parent_path()))
            .string());
  }
  std::ostringstream text;
  text << "time.end = 1\ntracers.dye = {}\nvelocity.file = ";
  names.size() == 1 ? text << toml::node_view(names[0]) : text << names;
  return text.str();
}

/// Binds the deck over the whole series. What it has to guess is added to `overrides`.
Deck bound_deck(const std::string& text, const fs::path& path, std::vector<std::string>& overrides,
                std::string& remarks) {
  for (;;) {
    try {
      Deck deck = parse_deck(text, path, overrides);
      bind_files(deck, true);
      return deck;
    } catch (const InputError& error) {
      const std::vector<std::string>& guesses = error.guesses();
      if (guesses.empty() || std::ranges::contains(overrides, guesses[0])) throw;
      overrides.insert(overrides.end(), guesses.begin(), guesses.end());
      remarks += std::format("# Check this guess: {}\n", joined(guesses, ", "));
    }
  }
}

std::string table_of(const Deck& deck, const std::string& name) {
  const std::size_t start = deck.resolved.find("[" + name + "]\n");
  return deck.resolved.substr(start, deck.resolved.find("\n\n", start) + 1 - start);
}

/// Two waves along an axis, so that there is dye wherever there is fluid.
std::string waves(const Geometry& grid, int n) {
  const Axis& axis = grid.axes[n];
  return std::format("sin(4*pi*({} {} {:.7g}) / {:.7g})", axis_names[n], axis.lower < 0 ? '+' : '-',
                     std::fabs(axis.lower), axis.step * axis.cells);
}

}  // namespace

std::string starter_deck(const Communicator& ranks, const std::vector<std::string>& files,
                         const fs::path& path, std::vector<std::string> overrides) {
  std::string remarks;
  const Problem problem(
      ranks.together([&] { return bound_deck(skeleton(files, path), path, overrides, remarks); }),
      ranks);
  const Deck& deck = problem.deck();
  for (const std::string& note : deck.notes) remarks += "# " + note + "\n";

  std::string end = std::format("{}", deck.time.end);
  if (deck.timeline.steady()) {
    // Long enough for the fastest flow to cross half of the grid.
    const Peaks peaks = problem.velocity().first_peaks();
    const int axis = fastest_axis(peaks);
    const double crossing = deck.grid.cells[axis] / peaks[axis].bound;
    end = std::format("{:.2g}", std::isnormal(crossing) ? crossing / 2 : 1);
  }
  return std::format(
      "{}\n{}\n[time]\nend = {}\n\n{}\n[tracers.dye]\ninitial = \"0.5 + 0.5 * {} * {}\"\ninflow = "
      "\"edge\"\n\n[output]\nevery = {}\n",
      remarks, table_of(deck, "grid"), std::stod(end), table_of(deck, "velocity"),
      waves(deck.grid, 0), waves(deck.grid, 1), std::stod(end) / 4);
}

}  // namespace footpoint
