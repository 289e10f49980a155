#pragma once

#include <atomic>

#include "backend/loader.hpp"
#include "deck/deck.hpp"
#include "domain/communicator.hpp"
#include "footpoint/types.hpp"

namespace footpoint {

/// Collective. Runs a deck to its end or to an early stop, writing its results. It stops soon after
/// `signal`, which a handler may set, is above 0 on any rank.
void run_deck(const Deck& deck, Start start, const Communicator& ranks, PluginLoader& loader,
              Reporter& reporter, const std::atomic<int>& signal);

}  // namespace footpoint
