#pragma once

#include "deck/deck.hpp"

namespace footpoint {

/// The XDMF index of snapshots 0, 1, ... at these times.
std::string series_index(const Deck& deck, const std::vector<double>& times);

}  // namespace footpoint
