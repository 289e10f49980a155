#pragma once

#include "backend/loader.hpp"
#include "deck/deck.hpp"
#include "domain/communicator.hpp"
#include "footpoint/types.hpp"

namespace footpoint {

/// Collective. Runs the deck's backend beside `portable` in float64, on one sequence of steps, and
/// reports their differences at each output time. Writes no file but `picture`, unless that is
/// empty. Returns whether all are within what the backend's arithmetic can explain.
bool validate_deck(const Deck& deck, const Communicator& ranks, PluginLoader& loader,
                   Reporter& reporter, const std::filesystem::path& picture);

}  // namespace footpoint
