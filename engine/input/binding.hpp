#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// Completes a deck from its files: the components, the grid, the timeline and each field's
/// records. It checks all that the run will need but the values themselves. Throws InputError. With
/// `whole_series`, the run is made to end at the last record.
void bind_files(Deck& deck, bool whole_series = false);

}  // namespace footpoint
