#include "io/solid_cells.hpp"

namespace footpoint {

CellTest solid_cells(const Deck& deck, const Block& block) {
  if (!deck.solid) return [](const Index3&) { return false; };
  if (!deck.solid->stored) {
    return [expression = deck.solid->expression, grid = block.grid](const Index3& cell) {
      return expression(event_at(grid, cell, 0)) > 0;
    };
  }
  const Box box = block.global_box();
  std::vector<bool> solid(box.count());
  InputField(*deck.solid->stored, block.grid)
      .read(
          box, [](const Index3&) { return true; },
          [&](const Index3& cell, double value) { solid[box.number_of(cell)] = !(value <= 0); });
  return [box, solid = std::move(solid)](const Index3& cell) { return solid[box.number_of(cell)]; };
}

}  // namespace footpoint
