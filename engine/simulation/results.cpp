#include "simulation/results.hpp"

#include <fmt/format.h>

#include "io/checkpoint.hpp"
#include "simulation/flow_map.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

constexpr std::size_t checkpoints_kept = 2;

std::vector<std::string> history_columns(const Deck& deck) {
  std::vector<std::string> columns{"time", "dt", "cfl"};
  for (const TracerSpec& tracer : deck.tracers) {
    for (const char* quantity :
         {"_mass", "_min", "_max", "_source", "_decay", "_open", "_correction", "_advection"})
      columns.push_back(tracer.name + quantity);
  }
  return columns;
}

}  // namespace

Results::Results(const Problem& problem, Plugin& plugin, Start start, Reporter& reporter)
    : problem_(problem),
      plugin_(plugin),
      deck_(problem.deck()),
      ranks_(problem.ranks()),
      start_(start),
      reporter_(reporter),
      path_(deck_.output.directory),
      directory_(path_) {
  ranks_.on_root([&] {
    if (!std::filesystem::exists(path_)) return;
    directory_.claim();
    if (start == Start::fresh && directory_.holds_results()) {
      throw InputError(
          "{} already holds results; continue them with --resume, replace them with "
          "--overwrite, or choose another output.directory",
          path_.string());
    }
    for (const FileVariable& input : file_variables(deck_)) {
      if (!directory_.owns(input.file)) continue;
      throw InputError(
          "{}: this run would replace its own input, {}; choose another output.directory",
          input.origin, input.file.string());
    }
  });
}

std::optional<RunState> Results::restore(Simulation& simulation) {
  if (start_ != Start::resume) return std::nullopt;
  std::vector<std::int64_t> steps;
  ranks_.on_root([&] { steps = directory_.checkpoint_steps(); });
  steps.resize(ranks_.reduced<std::uint64_t>(steps.size(), MPI_MAX));
  ranks_.reduce(std::span(steps), MPI_MAX);
  if (steps.empty()) {
    reporter_.note(fmt::format("no checkpoint in {}: starting afresh", path_.string()));
    return std::nullopt;
  }
  for (const std::int64_t step : steps) {
    const std::filesystem::path file = path_ / checkpoint_name(step);
    try {
      RunState state = restore_from(file, simulation);
      reporter_.note(fmt::format("resuming from {} at t = {:.6g}", file.string(),
                                 deck_.time.physical(state.clock.time)));
      return state;
    } catch (const SharedError& error) {
      if (error.status() == exit_bad_input) throw;
      reporter_.note(fmt::format("{} is damaged: {}", file.string(), error.what()));
    }
  }
  throw SharedError(
      exit_failure,
      fmt::format("every checkpoint in {} is damaged; --overwrite starts afresh", path_.string()));
}

RunState Results::restore_from(const std::filesystem::path& file, Simulation& simulation) const {
  const CheckpointReader checkpoint(ranks_, file);
  RunState state = ranks_.together([&] {
    const auto differences = physical_differences(parse_deck(checkpoint.deck(), file), deck_);
    if (!differences.empty()) {
      throw InputError("cannot resume from {}: the deck differs in {}", file.string(),
                       fmt::join(differences, ", "));
    }
    RunState stored = parse_run_state(checkpoint.state());
    if (stored.clock.time > deck_.time.duration) {
      throw InputError("cannot resume from {}: it is at t = {}, past time.end = {}", file.string(),
                       deck_.time.physical(stored.clock.time), deck_.time.end);
    }
    return stored;
  });
  for (std::size_t n = 0; n < deck_.tracers.size(); ++n) {
    simulation.write(static_cast<int>(n), [&](HostField& values) {
      checkpoint.read(deck_.tracers[n].name, problem_.block(), values);
    });
  }
  simulation.transport().restore_ledgers(state.ledgers);
  return state;
}

void Results::open(const RunState& state) {
  ranks_.on_root([&] {
    directory_.claim();
    if (state.snapshot_times.empty()) {
      directory_.remove_results();
    } else {
      write_text_file(path_ / series_name, series_index(deck_, state.snapshot_times));
      directory_.remove_after(state.clock.step, state.snapshot_times.size());
    }
    history_.emplace(path_ / history_name, history_columns(deck_), state.history_step);
  });
}

void Results::add_history_row(Simulation& simulation, const RunState& state) {
  std::vector<double> row{deck_.time.physical(state.clock.time),
                          deck_.time.direction() * state.last_dt, state.largest_cfl};
  for (std::size_t n = 0; n < deck_.tracers.size(); ++n) {
    const TracerSummary summary = simulation.transport().summarise(static_cast<int>(n));
    const Ledger& ledger = simulation.transport().keeper(static_cast<int>(n)).ledger;
    row.insert(row.end(),
               {summary.mass, summary.minimum, summary.maximum, ledger.source, ledger.decay,
                ledger.open, ledger.correction, ledger.advection(summary.mass)});
  }
  ranks_.on_root([&] { history_->add(state.clock.step, row); });
}

void Results::write_snapshot(Simulation& simulation, const RunState& state) {
  const Clock& clock = state.clock;
  const std::filesystem::path file = path_ / snapshot_name(state.snapshot_times.size());
  const double time = deck_.time.physical(clock.time);
  std::optional<HostField> exponent;
  footpoint::write_snapshot(
      ranks_, file, deck_, problem_.block(), {clock.step, time}, [&](int n) -> const HostField& {
        const int derived = n - static_cast<int>(deck_.tracers.size());
        if (derived < 0) return simulation.read(n, true);
        exponent.reset();
        return exponent.emplace(lyapunov_exponent(problem_, plugin_, clock.time,
                                                  deck_.output.lyapunov_exponents[derived].second));
      });
  std::vector<double> times = state.snapshot_times;
  times.push_back(clock.time);
  ranks_.on_root([&] {
    write_text_file(path_ / series_name, series_index(deck_, times));
    history_->flush();
  });
  reporter_.note(fmt::format("step {}, t = {:.6g}: wrote {}", clock.step, time, file.string()));

  for (std::size_t n = 0; n < deck_.tracers.size(); ++n) {
    const TracerSpec& tracer = deck_.tracers[n];
    if (!tracer.exact) continue;
    const Norms error = simulation.error(static_cast<int>(n), *tracer.exact, clock.time);
    errors_[tracer.name] = error;
    reporter_.note(fmt::format("  error of {}: L1 {:.3e}, L2 {:.3e}, max {:.3e}", tracer.name,
                               error.l1, error.l2, error.max));
  }
}

void Results::write_checkpoint(Simulation& simulation, RunState state) {
  state.ledgers.clear();
  for (std::size_t n = 0; n < deck_.tracers.size(); ++n)
    state.ledgers.push_back(simulation.transport().keeper(static_cast<int>(n)).ledger);
  const double time = deck_.time.physical(state.clock.time);
  const Clock& clock = state.clock;
  const std::filesystem::path file = path_ / checkpoint_name(clock.step);
  ranks_.on_root([&] { history_->flush(); });
  footpoint::write_checkpoint(ranks_, file, deck_, problem_.block(), {clock.step, time},
                              serialise(state),
                              [&](int n) -> const HostField& { return simulation.read(n); });
  ranks_.on_root([&] { directory_.keep_newest_checkpoints(checkpoints_kept); });
  reporter_.note(fmt::format("step {}, t = {:.6g}: wrote {}", clock.step, time, file.string()));
}

void Results::write_summary(const std::string& json) {
  ranks_.on_root([&] { write_text_file(path_ / summary_name, json); });
}

}  // namespace footpoint
