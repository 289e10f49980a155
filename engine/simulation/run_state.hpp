#pragma once

#include "flow/pace.hpp"
#include "transport/mass_keeper.hpp"
#include "transport/step_planner.hpp"

namespace footpoint {

/// What a checkpoint holds besides the deck and the fields.
struct RunState {
  Clock clock;
  std::vector<Ledger> ledgers;
  FlowState flow;
  std::vector<double> snapshot_times;  ///< of the scheduled snapshots so far
  std::int64_t history_step = -1;      ///< of the last scheduled row
  double last_dt = 0;
  double largest_cfl = 0;  ///< since that row
  std::string inputs;      ///< see fingerprint_of_inputs; may be empty
};

/// JSON, in which every number survives exactly.
std::string serialise(const RunState& state);
RunState parse_run_state(const std::string& text);

}  // namespace footpoint
