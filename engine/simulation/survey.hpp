#pragma once

#include "simulation/problem.hpp"

namespace footpoint {

/// Collective. Reads every value that the run will need, so it meets the same bad input, and
/// describes the axes, the solids, the speeds and the steps, a line each.
std::vector<std::string> survey(const Problem& problem);

}  // namespace footpoint
