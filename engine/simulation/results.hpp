#pragma once

#include <map>

#include "io/history.hpp"
#include "io/output_directory.hpp"
#include "simulation/reporter.hpp"
#include "simulation/run_state.hpp"
#include "simulation/simulation.hpp"

namespace footpoint {

enum class Start : std::uint8_t { fresh, resume, overwrite };

/// Everything that a run keeps in its output directory. Every method is collective.
class Results {
 public:
  /// Refuses a directory that `start` may not use. Changes no file.
  Results(const Problem& problem, Plugin& plugin, Start start, Reporter& reporter);

  /// Loads the newest whole checkpoint; nothing if there is none to resume from.
  std::optional<RunState> restore(Simulation& simulation);

  /// Removes what does not belong to `state`, which is everything if the run starts afresh.
  void open(const RunState& state);

  void add_history_row(Simulation& simulation, const RunState& state);
  /// Writes the snapshot that follows those of `state`.
  void write_snapshot(Simulation& simulation, const RunState& state);
  void write_checkpoint(Simulation& simulation, RunState state);
  void write_summary(const std::string& json);

  /// Per tracer with an exact solution, at the last snapshot.
  const std::map<std::string, Norms>& errors() const { return errors_; }

 private:
  RunState restore_from(const std::filesystem::path& file, Simulation& simulation) const;

  const Problem& problem_;
  Plugin& plugin_;
  const Deck& deck_;
  const Communicator& ranks_;
  Start start_;
  Reporter& reporter_;
  std::filesystem::path path_;
  OutputDirectory directory_;
  std::optional<History> history_;
  std::map<std::string, Norms> errors_;
};

}  // namespace footpoint
