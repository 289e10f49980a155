#include "domain/decomposition.hpp"

#include <algorithm>
#include <set>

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
    : grid_(grid), parts_(choose_split(grid, ranks)) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto [each, larger_blocks] = std::div(grid.cells[axis], parts_[axis]);
    for (int n = 0; n <= parts_[axis]; ++n)
      cuts_[axis].push_back(n * each + std::min(n, larger_blocks));
  }
  for (int rank = 0; rank < ranks; ++rank) {
    owners_.push_back(rank);
    places_.push_back(Box{{}, parts_}.cell_numbered(rank));
  }
  measure();
}

Decomposition::Decomposition(const Grid& grid, const std::vector<Box>& boxes) : grid_(grid) {
  for (int axis = 0; axis < 3; ++axis) {
    std::set<int> cuts{0, grid.cells[axis]};
    for (const Box& box : boxes) {
      if (box.lower[axis] < 0 || box.extent(axis) < 1 || box.upper[axis] > grid.cells[axis]) {
        throw InputError("the block of rank {} is empty or outside the {} grid along {}",
                         &box - boxes.data(), describe_shape(grid.cells, grid.dimensions),
                         axis_names[axis]);
      }
      cuts.insert({box.lower[axis], box.upper[axis]});
    }
    cuts_[axis].assign(cuts.begin(), cuts.end());
    parts_[axis] = static_cast<int>(cuts.size()) - 1;
  }
  const Box places{{}, parts_};
  owners_.assign(boxes.size(), -1);
  for (int rank = 0; rank < std::ssize(boxes); ++rank) {
    Index3 place;
    bool fits = places.count() == std::ssize(boxes);
    for (int axis = 0; axis < 3; ++axis) {
      const auto cut = std::ranges::find(cuts_[axis], boxes[rank].lower[axis]);
      place[axis] = static_cast<int>(cut - cuts_[axis].begin());
      fits = fits && cut[1] == boxes[rank].upper[axis];
    }
    if (!fits || std::exchange(owners_[places.number_of(place)], rank) != -1)
      throw InputError("the ranks' blocks must cover the grid once, and line up along every axis");
    places_.push_back(place);
  }
  measure();
}

void Decomposition::measure() {
  for (int axis = 0; axis < 3; ++axis) {
    thinnest_[axis] = grid_.cells[axis];
    for (int n = 0; n < parts_[axis]; ++n)
      thinnest_[axis] = std::min(thinnest_[axis], cuts_[axis][n + 1] - cuts_[axis][n]);
  }
}

Decomposition Decomposition::refined(const Grid& fine) const {
  Decomposition result = *this;
  result.grid_ = fine;
  for (int axis = 0; axis < 3; ++axis) {
    for (int& cut : result.cuts_[axis]) cut *= fine.cells[axis] / grid_.cells[axis];
  }
  result.measure();
  return result;
}

Decomposition Decomposition::coarsened(const Grid& coarse, const Index3& halving) const {
  Decomposition result = *this;
  result.grid_ = coarse;
  for (int axis = 0; axis < 3; ++axis) {
    for (int& cut : result.cuts_[axis]) cut = (cut + halving[axis]) >> halving[axis];
  }
  result.measure();
  return result;
}

bool Decomposition::splits_pairs(const Index3& halving) const {
  for (int axis = 0; axis < 3; ++axis) {
    const auto is_odd = [&](int cut) { return (cut & halving[axis]) != 0; };
    if (std::any_of(cuts_[axis].begin(), cuts_[axis].end() - 1, is_odd)) return true;
  }
  return false;
}

Block Decomposition::block(int rank) const {
  const Index3 place = places_[rank];
  Block block{grid_, {}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    block.first[axis] = cuts_[axis][place[axis]];
    block.cells[axis] = cuts_[axis][place[axis] + 1] - block.first[axis];
  }
  return block;
}

std::optional<int> Decomposition::neighbour(int rank, int axis, int side) const {
  Index3 place = places_[rank];
  place[axis] += side == 0 ? -1 : 1;
  if (!grid_.periodic(axis) && (place[axis] < 0 || place[axis] == parts_[axis])) return {};
  place[axis] = (place[axis] + parts_[axis]) % parts_[axis];
  return owners_[Box{{}, parts_}.number_of(place)];
}

Layout make_layout(const Block& block, const Index3& halo) {
  // Long rows start on a cache line, so that a warp's store fills whole lines. Others start on a
  // sector.
  const std::int64_t alignment = block.cells[0] >= 128 ? 32 : 8;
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
