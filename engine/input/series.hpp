#pragma once

#include "input/catalogue.hpp"

namespace footpoint {

/// The records that a deck's run and its flow maps use.
std::vector<int> needed_records(const Deck& deck);

/// Fills in the deck's timeline from the catalogue of its first stored component.
void make_timeline(Deck& deck, const Catalogue& catalogue, std::optional<std::int64_t> frame);

/// Refuses a run that goes beyond the records, or that meets a gap or a duplicate among them.
void check_coverage(const Deck& deck, const Catalogue& catalogue);

/// The records of a component at the times of `master`. One that the run does not need may be
/// blank.
std::vector<Record> records_at_times(const Deck& deck, const Catalogue& master,
                                     const Catalogue& own);

}  // namespace footpoint
