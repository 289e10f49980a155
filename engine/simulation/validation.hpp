#pragma once

#include "backend/loader.hpp"
#include "deck/deck.hpp"
#include "domain/communicator.hpp"
#include "simulation/reporter.hpp"

namespace footpoint {

/// Collective. Runs the deck's backend beside `portable` in float64, on one sequence of steps, and
/// reports their differences at each output time. Writes no file. Returns whether all are within
/// what the backend's arithmetic can explain.
bool validate_deck(const Deck& deck, const Communicator& ranks, PluginLoader& loader,
                   Reporter& reporter);

}  // namespace footpoint
