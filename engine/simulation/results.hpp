#pragma once

#include <map>

#include "io/background_writer.hpp"
#include "io/history.hpp"
#include "io/output_directory.hpp"
#include "simulation/run.hpp"
#include "simulation/run_state.hpp"
#include "simulation/simulation.hpp"

namespace footpoint {

/// Everything that a run keeps in its output directory. Files are written in the background, in the
/// order asked for. Every method but `poll` is collective.
class Results {
 public:
  /// Refuses a directory that `start` may not use. Changes no file.
  Results(const Problem& problem, Plugin& plugin, Start start, Reporter& reporter);

  /// Call this before all that follow. `simulation` must outlive this.
  void attach(Simulation& simulation);

  /// Loads the newest whole checkpoint; nothing if there is none to resume from.
  std::optional<RunState> restore();

  /// Removes what does not belong to `state`, which is everything if the run starts afresh.
  void open(const RunState& state);

  void add_history_row(const RunState& state);
  /// Writes the snapshot that follows those of `state`.
  void write_snapshot(const RunState& state);
  void write_checkpoint(RunState state);
  void write_summary(const std::string& json);

  struct News {
    bool failed;  ///< if so on any rank, `finish` throws on all
    bool stop_requested;
  };
  /// Logs the files that are done, and looks for a stop file. Does not wait.
  News poll();
  /// Waits until all is written.
  void finish();

  /// Per tracer with an exact solution, at the last snapshot.
  const std::map<std::string, Norms>& errors() const { return errors_; }

 private:
  RunState restore_from(const std::filesystem::path& file) const;
  void fetch(const std::string& field, const Clock& clock, const HostField& values);
  void on_root(std::function<void()> job, std::string note = "");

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
  Simulation* simulation_ = nullptr;
  std::unique_ptr<BackgroundWriter> writer_;  ///< last, as its jobs use the rest
};

}  // namespace footpoint
