#pragma once

#include "transport/mass_keeper.hpp"

namespace footpoint {

/// The values that a tracer's equation allows, from its initial extremes, inflow and sources.
Range physical_range(const TracerSpec& tracer, const Grid& grid, const Ledger& ledger);

}  // namespace footpoint
