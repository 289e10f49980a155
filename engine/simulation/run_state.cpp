#include "simulation/run_state.hpp"

#include <nlohmann/json.hpp>

namespace footpoint {

void to_json(nlohmann::json& json, const Vec3<double>& vector) { json = vector.along; }
void from_json(const nlohmann::json& json, Vec3<double>& vector) { json.get_to(vector.along); }

// These member names are part of the checkpoint format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Leg, start, end, dt, steps, speed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Clock, step, passes, time, leg, taken)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ledger, initial_mass, initial_minimum, initial_maximum, target,
                                   source, decay, open, correction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FlowState, dt, longest_step, peak_speed, acceleration,
                                   iterations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunState, clock, ledgers, flow, snapshot_times,
                                                history_step, last_dt, largest_cfl, inputs)

std::string serialise(const RunState& state) { return nlohmann::json(state).dump(); }

RunState parse_run_state(const std::string& text) {
  return nlohmann::json::parse(text).get<RunState>();
}

}  // namespace footpoint
