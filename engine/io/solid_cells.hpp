#pragma once

#include "io/input_field.hpp"

namespace footpoint {

/// Tells on the host whether a cell of this block, by its global index, is solid.
CellTest solid_cells(const Deck& deck, const Block& block);

}  // namespace footpoint
