#pragma once

#include "backend/loader.hpp"
#include "simulation/results.hpp"

namespace footpoint {

/// Collective. Runs a deck to its end or to an early stop, writing its results.
void run_deck(const Deck& deck, Start start, const Communicator& ranks, PluginLoader& loader,
              Reporter& reporter);

}  // namespace footpoint
