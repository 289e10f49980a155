#pragma once

#include "transport/mass_keeper.hpp"
#include "velocity/interval.hpp"

namespace footpoint {

/// The least and greatest value of a field, once its sums are finished.
Interval extremes_of(const ExactSums<Summarise>& sums);

/// Over the whole domain and all time to come, so that the end of the run has no bearing.
Interval range_of(const Expression& expression, const Geometry& grid);

/// The values that a tracer's equation allows, from its initial extremes, inflow and sources.
Range physical_range(const TracerSpec& tracer, const Geometry& grid, const Ledger& ledger,
                     const Interval& source);

}  // namespace footpoint
