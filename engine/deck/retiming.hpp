#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// Rewrites a deck for a clock that reads s where the present one reads origin + direction · s.
/// With a direction of -1 the flow and settling are reversed.
void retime(Deck& deck, double origin, int direction);

}  // namespace footpoint
