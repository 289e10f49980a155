#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// The cells that a deck states, as VariableShape takes them.
Index3 stated_cells(const GridSpec& spec);

/// The grid of the cell centres of a velocity whose components have their records, before any crop.
/// Adds what it assumes to the deck's notes. Throws InputError.
Geometry grid_of_files(Deck& deck);

}  // namespace footpoint
