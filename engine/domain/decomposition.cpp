#include "domain/decomposition.hpp"

#include <algorithm>

#include "numerics/formula.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

std::optional<Index3> best_split(const Grid& grid, int ranks) {
  std::optional<Index3> best;
  double least_surface = 0;
  for (int x = 1; x <= std::min(ranks, grid.cells[0]); ++x) {
    if (ranks % x != 0) continue;
    for (int y = 1; y <= std::min(ranks / x, grid.cells[1]); ++y) {
      const Index3 parts{x, y, ranks / x / y};
      if (x * y * parts[2] != ranks || parts[2] > grid.cells[2]) continue;
      // Per cell of the grid. A cut across x counts for more: its cells are scattered in memory.
      double surface = 0;
      for (int axis = 0; axis < 3; ++axis) {
        surface += (axis == 0 ? 1.5 : 1.0) * (parts[axis] - 1) / grid.cells[axis];
      }
      if (!best || surface < least_surface) {
        best = parts;
        least_surface = surface;
      }
    }
  }
  return best;
}

Index3 choose_split(const Grid& grid, int ranks) {
  if (const auto parts = best_split(grid, ranks)) return *parts;
  int fewer = ranks - 1;
  while (!best_split(grid, fewer)) --fewer;
  throw InputError("{} ranks cannot each get a block of a {} grid; {} rank{} would do", ranks,
                   describe_shape(grid.cells, grid.dimensions), fewer, fewer == 1 ? "" : "s");
}

}  // namespace

Decomposition::Decomposition(const Grid& grid, int ranks)
    : grid_(grid), parts_(choose_split(grid, ranks)) {}

Decomposition Decomposition::refined(const Grid& fine) const {
  Decomposition result = *this;
  result.grid_ = fine;
  for (int axis = 0; axis < 3; ++axis) result.unit_[axis] = fine.cells[axis] / units(axis);
  return result;
}

Block Decomposition::block(int rank) const {
  const Index3 place = Box{{}, parts_}.cell_numbered(rank);
  Block block{grid_, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const int larger_blocks = units(axis) % parts_[axis];
    block.first[axis] =
        place[axis] * thinnest_block(axis) + std::min(place[axis], larger_blocks) * unit_[axis];
    block.cells[axis] = thinnest_block(axis) + (place[axis] < larger_blocks ? unit_[axis] : 0);
  }
  return block;
}

std::optional<int> Decomposition::neighbour(int rank, int axis, int side) const {
  const Box ranks{{}, parts_};
  Index3 place = ranks.cell_numbered(rank);
  place[axis] += side == 0 ? -1 : 1;
  if (!grid_.periodic(axis) && (place[axis] < 0 || place[axis] == parts_[axis])) return {};
  place[axis] = (place[axis] + parts_[axis]) % parts_[axis];
  return static_cast<int>(ranks.number_of(place));
}

Layout make_layout(const Block& block, const Index3& halo) {
  // Long rows start on a cache line, so that a warp's store fills whole lines.
  const std::int64_t alignment = block.cells[0] >= 128 ? 32 : 1;
  const auto aligned = [&](std::int64_t n) { return (n + alignment - 1) / alignment * alignment; };

  Layout layout{.cells = block.cells, .halo = halo};
  const Box padded = layout.padded();
  const std::int64_t row = aligned(padded.extent(0));
  const std::int64_t plane = row * padded.extent(1);
  const bool flat = block.grid.dimensions == 2;
  const std::int64_t farthest =
      flat ? row * (halo[1] + longest_column) : plane * (halo[2] + longest_column);
  if (farthest > largest<int>) {
    throw InputError("a block of {} cells is too wide in x and y; use more ranks",
                     describe_shape(block.cells, block.grid.dimensions));
  }
  layout.row = static_cast<int>(row);
  layout.plane = flat ? 0 : static_cast<int>(plane);
  layout.origin = halo[2] * plane + halo[1] * row + aligned(halo[0]);
  layout.size = plane * padded.extent(2) + aligned(halo[0]);
  return layout;
}

}  // namespace footpoint
