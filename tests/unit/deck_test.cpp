#include "deck/deck.hpp"

#include <gmock/gmock.h>

#include "deck/differences.hpp"
#include "support/errors.hpp"

namespace footpoint::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string example = R"deck([constants]
half = "period / 2"
period = 3
[grid]
cells = [8, 4]
lower = [0, -1]
upper = ["2*pi", 1]
boundary = { x = "periodic", y = ["wall", "open"] }
[time]
end = "half"
cfl = 2
[velocity]
u = "y * t"
v = { variable = "V", file = "data/wind.nc" }
[tracers.zinc]
initial = 0.1
[tracers."CO₂ 'air'"]
units = "ppm"
)deck";

Deck parsed(const std::vector<std::string>& overrides = {}) {
  return parse_deck(example, "decks/a.toml", overrides);
}

/// The message for the example with one piece of text replaced.
std::string error_with(const std::string& from, const std::string& to,
                       const std::vector<std::string>& overrides = {}) {
  std::string text = example;
  try {
    parse_deck(text.replace(text.find(from), from.size(), to), "a.toml", overrides);
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

TEST(Deck, ReadsValuesAndFillsDefaults) {
  const Deck deck = parsed();
  EXPECT_EQ(stated_grid(deck).dimensions, 2);
  EXPECT_DOUBLE_EQ(stated_grid(deck).centre(1, 0), -0.75);
  EXPECT_EQ(deck.grid.faces[1][1], Face::open);
  EXPECT_EQ(deck.time.end, 1.5);
  const FileVariable& stored = deck.velocity[1].stored.value();
  EXPECT_EQ(stored.directory / stored.patterns[0], "decks/data/wind.nc");
  EXPECT_EQ(deck.tracers[0].name, "zinc");
  EXPECT_EQ(deck.scheme.points, 4);
  EXPECT_TRUE(deck.scheme.limiter);
  EXPECT_EQ(deck.run.backend, "auto");
}

TEST(Deck, ResolvesToTheSameDeck) {
  const Deck deck = parsed({"tracers.added.initial=x/3", "grid.boundary.x=open"});
  const Deck again = parse_deck(deck.resolved, "decks/a.toml");
  EXPECT_THAT(physical_differences(deck, again), ElementsAre());
  EXPECT_EQ(again.resolved, deck.resolved);
}

TEST(Deck, TakesOverrides) {
  const Deck deck = parsed({"constants.period=8", "grid.cells=[5,6]", "scheme.trajectory=rk4",
                            "time.dt=0.1", "velocity.v=sin(x) > 0", "output.directory=2027"});
  EXPECT_EQ(deck.time.end, 4);
  EXPECT_EQ(deck.output.directory, "2027");
  EXPECT_THAT(physical_differences(deck, parsed()),
              ElementsAre("grid.cells", "time.cfl", "time.dt", "velocity.v", "scheme.trajectory"));
}

TEST(Deck, NamesTheLineAndTheNearestName) {
  EXPECT_THAT(error_with("cfl", "clf"),
              AllOf(HasSubstr("a.toml:11: time.clf"), HasSubstr("mean 'cfl'")));
  EXPECT_THAT(error_with("[velocity]", "[velocty]"),
              AllOf(HasSubstr(":12:"), HasSubstr("mean 'velocity'")));
  EXPECT_THAT(error_with("\"wall\"", "\"walls\""),
              AllOf(HasSubstr(":8:"), HasSubstr("mean 'wall'")));
  EXPECT_THAT(error_with("variable", "var"),
              AllOf(HasSubstr(":14:"), HasSubstr("mean 'variable'")));
  EXPECT_THAT(error_with("", "", {"scheme.limter=true"}),
              AllOf(HasSubstr("--set scheme.limter=true"), HasSubstr("mean 'limiter'")));
}

TEST(Deck, RefusesImpossibleValues) {
  const std::array<const char*, 3> cases[] = {
      {"[8, 4]", "[8, 0]", ":5: grid.cells: expected at least 1"},
      {"[8, 4]", "[8, 4.5]", "expected a whole number"},
      {"[8, 4]", "[8]", "2 or 3 numbers"},
      {"[8, 4]", "[9000000, 9000000]", "would need at least"},
      {"[0, -1]", "[0, 1]", "greater than lower along y"},
      {"[0, -1]", "[0, -1, 0]", "as in cells"},
      {"\"wall\"", "\"periodic\"", "at both ends"},
      {"cfl = 2", "cfl = -2", "greater than 0"},
      {"cfl = 2", "cfl = nan", "finite"},
      {"cfl = 2", "cfl = true", "expected a number"},
      {"cfl = 2", "cfl = 2\ndt = 1", "not both"},
      {"cfl = 2", "cfl = 2\ncfl = 1", ":12: not valid TOML"},
      {"end = \"half\"", "", ":9: time: the key 'end' is missing"},
      {"\"half\"\n", "\"t\"\n", "must be a constant"},
      {"initial = 0.1", "decay = -1", "0 or more"},
      {"initial = 0.1", "conserve = \"true\"", "without quotes"},
      {"end = \"half\"", "end = 0", "other than the start"},
      {"[time]", "solid = \"x < t\"\n[time]", "cannot move"},
      {"period = 3", "period = \"half\"", "depends on itself"},
      {"period = 3", "period = 3\nx = 1", "a constant's name"},
      {"y * t", "z", "a 2D grid has no z"},
      {"u = ", "w = ", "a 2D grid has no w"},
      {"zinc", "time", "keep the name"},
      {"zinc", "\"a/b\"", "a tracer's name"},
      {"zinc", "\"=1+1\"", "a tracer's name"},
      {"data/wind", "data\\t", "backslash"},
      {"[tracers.zinc]", "[tracers]", "[tracers.NAME]"}};
  for (const auto& [from, to, message] : cases)
    EXPECT_THAT(error_with(from, to), HasSubstr(message));
}

}  // namespace
}  // namespace footpoint::test
