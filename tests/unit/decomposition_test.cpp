#include "domain/decomposition.hpp"

#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "unit/generators.hpp"

namespace footpoint::test {
namespace {

TEST(Decomposition, GivesEveryCellToOneRankAndPairsNeighbours) {
  EXPECT_TRUE(rc::check([] {
    const Index3 parts{pick(1, 4), pick(1, 4), pick(1, 4)};
    Grid grid{.cells = shifted(parts, {pick(0, 9), pick(0, 9), pick(0, 9)})};
    for (auto& faces : grid.faces) faces[0] = faces[1] = static_cast<Face>(pick(0, 3));
    const int ranks = parts[0] * parts[1] * parts[2];
    const Decomposition decomposition(grid, ranks);

    std::vector<int> owners(grid.box().count());
    for (int rank = 0; rank < ranks; ++rank) {
      const Box box = decomposition.block(rank).global_box();
      for (int n = 0; n < box.count(); ++n) ++owners[grid.box().number_of(box.cell_numbered(n))];
      for (int axis = 0; axis < 3; ++axis) {
        const auto above = decomposition.neighbour(rank, axis, 1);
        RC_ASSERT(above.has_value() == (grid.periodic(axis) || box.upper[axis] < grid.cells[axis]));
        if (!above) continue;
        RC_ASSERT(decomposition.block(*above).first[axis] == box.upper[axis] % grid.cells[axis]);
        RC_ASSERT(decomposition.neighbour(*above, axis, 0).value_or(-1) == rank);
      }
    }
    RC_ASSERT(owners == std::vector<int>(owners.size(), 1));
  }));
}

TEST(Decomposition, PrefersLittleSurface) {
  EXPECT_EQ(Decomposition({.cells = {1000, 10, 10}}, 8).parts(), (Index3{8, 1, 1}));
  EXPECT_EQ(Decomposition({.cells = {512, 512, 512}}, 64).parts(), (Index3{4, 4, 4}));
}

TEST(Decomposition, SaysHowManyRanksWouldDo) {
  EXPECT_THAT([] { Decomposition({.dimensions = 2, .cells = {4, 4, 1}}, 7); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("6 ranks would do")));
}

}  // namespace
}  // namespace footpoint::test
