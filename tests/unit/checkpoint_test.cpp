#include "io/checkpoint.hpp"

#include <unistd.h>

#include <format>
#include <fstream>

#include "generators.hpp"
#include "support/world.hpp"

namespace footpoint::test {
namespace {

namespace fs = std::filesystem;

/// All that a resumed run takes from the stored checkpoint or a copy of it.
std::string contents(const fs::path& file) {
  const CheckpointReader reader(world(), file);
  const Block block{{.cells = {5, 4, 3}}, {}, {5, 4, 3}};
  const HostField values(Precision::float32, block.grid.box().count());
  reader.read("tracers/dye", block, values);
  return reader.deck() + reader.state() +
         std::string(static_cast<char*>(values.data()), values.bytes());
}

void damage(std::string& bytes) {
  const auto place = [&] { return pick(0, static_cast<int>(bytes.size())); };
  const int at = place();
  const int length = pick(1, 1 << pick(1, 10));
  switch (pick(0, 6)) {
    case 0: bytes.resize(at + 1); break;
    case 1: bytes.replace(at, length, length, static_cast<char>(-pick(0, 2))); break;
    case 2: bytes.replace(at, length, bytes.substr(place(), length)); break;
    default: bytes[at] = static_cast<char>(bytes[at] ^ 1 << pick(0, 8));
  }
}

TEST(Checkpoint, AnyDamageIsNoticedOrHarmless) {
  const fs::path stored = fs::path(FOOTPOINT_FORMATS) / "version_1/out/checkpoint_000000002.h5";
  const fs::path copy = fs::temp_directory_path() / std::format("footpoint_{}.h5", getpid());
  std::ifstream file(stored, std::ios::binary);
  const std::string whole(std::istreambuf_iterator<char>(file), {});
  const std::string expected = contents(stored);
  EXPECT_TRUE(rc::check([&] {
    std::string bytes = whole;
    for (int n = pick(1, 3); n > 0; --n) damage(bytes);
    fs::remove(copy);
    std::ofstream(copy, std::ios::binary) << bytes;
    try {
      RC_ASSERT(contents(copy) == expected);
    } catch (const SharedError& error) {
      RC_ASSERT(error.status() == exit_failure);
    }
  }));
  fs::remove(copy);
}

TEST(Checkpoint, TakesOnlyADateAsTheOriginOfTime) {
  Deck deck;
  const std::string unitless = fingerprint_of_inputs(deck);
  deck.timeline.units = std::string("s");
  EXPECT_EQ(fingerprint_of_inputs(deck), unitless);
  deck.timeline.units = "seconds since 2016-02-01";
  deck.timeline.calendar = "standard";
  EXPECT_NE(fingerprint_of_inputs(deck), unitless);
}

}  // namespace
}  // namespace footpoint::test
