#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// The keys in which two decks, not yet bound to their files, describe different problems. What a
/// snapshot holds is among them, as one index lists them all; when a run ends, where it runs and
/// when it writes are not.
std::vector<std::string> physical_differences(const Deck& a, const Deck& b);

}  // namespace footpoint
