#pragma once

#include "simulation/problem.hpp"

namespace footpoint {

/// The deck whose tracers become the flow map from the run's time `time` over `horizon`, which is
/// positive for the future of physical time and negative for its past.
Deck flow_map_deck(const Deck& deck, double time, double horizon);

/// Collective. The finite-time Lyapunov exponent of that map, on this rank's cells.
void lyapunov_exponent(const Problem& problem, Plugin& plugin, double time, double horizon,
                       const HostField& values);

}  // namespace footpoint
