#include "simulation/results.hpp"

#include <format>
#include <ranges>

#include "deck/differences.hpp"
#include "io/checkpoint.hpp"
#include "io/series_index.hpp"
#include "picture/plot.hpp"
#include "simulation/flow_map.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

constexpr std::size_t checkpoints_kept = 2;

std::vector<std::string> history_columns(const Deck& deck) {
  std::vector<std::string> columns{"time", "dt", "cfl"};
  if (deck.flow) columns.insert(columns.end(), {"energy", "enstrophy", "divergence", "iterations"});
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
      for (const Record& record : input.records) {
        if (!directory_.owns(record.file)) continue;
        throw InputError(
            "{}: this run would replace its own input, {}; choose another output.directory",
            input.origin, record.file.string());
      }
    }
  });
}

void Results::attach(Simulation& simulation) {
  simulation_ = &simulation;
  writer_ = std::make_unique<BackgroundWriter>(
      simulation.domain(), BackgroundWriter::buffers_for(deck_, problem_.partition()));
}

std::optional<RunState> Results::restore() {
  if (start_ != Start::resume) return std::nullopt;
  std::vector<std::int64_t> steps;
  ranks_.on_root([&] { steps = directory_.checkpoint_steps(); });
  steps.resize(ranks_.reduced<std::uint64_t>(steps.size(), MPI_MAX));
  ranks_.reduce(std::span(steps), MPI_MAX);
  if (steps.empty()) {
    reporter_.note(std::format("no checkpoint in {}: starting afresh", path_.string()));
    return std::nullopt;
  }
  for (const std::int64_t step : steps) {
    const std::filesystem::path file = path_ / checkpoint_name(step);
    try {
      RunState state = restore_from(file);
      reporter_.note(std::format("resuming from {} at t = {:.6g}", file.string(),
                                 deck_.time.physical(state.clock.time)));
      return state;
    } catch (const SharedError& error) {
      if (error.status() == exit_bad_input) throw;
      reporter_.note(std::format("{} is damaged: {}", file.string(), error.what()));
    }
  }
  throw SharedError(
      exit_failure,
      std::format("every checkpoint in {} is damaged; --overwrite starts afresh", path_.string()));
}

RunState Results::restore_from(const std::filesystem::path& file) const {
  const CheckpointReader checkpoint(ranks_, file);
  RunState state = ranks_.together([&] {
    const auto differences =
        physical_differences(parse_deck(checkpoint.deck(), file), parse_deck(deck_.resolved, file));
    if (!differences.empty()) {
      throw InputError("cannot resume from {}: the deck differs in {}", file.string(),
                       joined(differences, ", "));
    }
    RunState stored = parse_run_state(checkpoint.state());
    if (!stored.inputs.empty() && stored.inputs != fingerprint_of_inputs(deck_)) {
      throw InputError(
          "cannot resume from {}: the velocity's files now have another grid, first record or "
          "period",
          file.string());
    }
    if (stored.clock.time > deck_.time.duration) {
      throw InputError("cannot resume from {}: it is at t = {}, past time.end = {}", file.string(),
                       deck_.time.physical(stored.clock.time), deck_.time.end);
    }
    return stored;
  });
  const HostField values = simulation_->domain().host_field();
  const std::vector<std::string> paths = stored_fields(deck_);
  for (const auto& [n, path] : std::views::enumerate(paths)) {
    checkpoint.read(path, problem_.block(), values);
    simulation_->write(n, values);
  }
  if (deck_.flow)
    simulation_->flow().resume(state.flow, state.clock.time, simulation_->transport().tracers());
  simulation_->transport().restore_ledgers(state.ledgers);
  return state;
}

void Results::open(const RunState& state) {
  ranks_.on_root([&] {
    if (!directory_.claim())
      reporter_.note("this file system has no locks, so nothing keeps a second run out of " +
                     path_.string());
    if (state.snapshot_times.empty()) {
      directory_.remove_results();
    } else {
      write_text_file(path_ / series_name, series_index(deck_, state.snapshot_times));
      directory_.remove_after(state.clock.step, state.snapshot_times.size());
    }
    history_.emplace(path_ / history_name, history_columns(deck_), state.history_step);
  });
}

void Results::on_root(std::function<void()> job, std::string note) {
  writer_->queue([job = std::move(job)](const Communicator& ranks) { ranks.on_root(job); },
                 std::move(note));
}

void Results::add_history_row(const RunState& state) {
  std::vector<double> row{deck_.time.physical(state.clock.time),
                          deck_.time.direction() * state.last_dt, state.largest_cfl};
  if (deck_.flow) {
    const FlowSummary flow = simulation_->flow_report().summarise();
    row.insert(row.end(), {flow.energy, flow.enstrophy, flow.divergence,
                           static_cast<double>(simulation_->flow().state().iterations)});
  }
  const std::vector<TracerSummary> summaries = simulation_->transport().summarise();
  for (const auto& [n, summary] : std::views::enumerate(summaries)) {
    const Ledger& ledger = simulation_->transport().keeper(n).ledger;
    row.insert(row.end(),
               {summary.mass, summary.minimum, summary.maximum, ledger.source, ledger.decay,
                ledger.open, ledger.correction, ledger.advection(summary.mass)});
  }
  on_root([this, step = state.clock.step, row = std::move(row)] { history_->add(step, row); });
}

void Results::fetch(const std::string& field, const Clock& clock, const HostField& values) {
  for (const auto& [n, tracer] : std::views::enumerate(deck_.tracers)) {
    if (tracer.name == field) return simulation_->read(n, values, true);
  }
  for (const auto& [name, horizon] : deck_.output.lyapunov_exponents) {
    if (name == field) return lyapunov_exponent(problem_, plugin_, clock.time, horizon, values);
  }
  for (std::size_t n = 0; n < FlowSpec::quantities.size(); ++n) {
    if (FlowSpec::quantities[n] != field) continue;
    return simulation_->derive(
        [&](void* buffer) {
          return simulation_->flow_report().packing(static_cast<FlowQuantity>(n), buffer);
        },
        values);
  }
  simulation_->read_velocity(static_cast<int>(component_names.find(field)), clock, values);
}

void Results::write_snapshot(const RunState& state) {
  const Clock& clock = state.clock;
  const std::filesystem::path file = path_ / snapshot_name(state.snapshot_times.size());
  const SnapshotTime when{clock.step, deck_.time.physical(clock.time)};
  const std::vector<std::string>& fields = deck_.output.fields;
  writer_->write(
      [this, file, when](const Communicator& ranks) {
        return std::make_unique<SnapshotFile>(ranks, file, deck_, problem_.block(), when);
      },
      static_cast<int>(fields.size()),
      [&](int n, const HostField& values) { fetch(fields[n], clock, values); });

  std::string note =
      std::format("step {}, t = {:.6g}: wrote {}", when.step, when.time, file.string());
  for (const auto& [n, tracer] : std::views::enumerate(deck_.tracers)) {
    if (!tracer.exact) continue;
    const Norms error = errors_[tracer.name] = simulation_->error(n, *tracer.exact, clock.time);
    note += std::format("\n  error of {}: L1 {:.3e}, L2 {:.3e}, max {:.3e}", tracer.name, error.l1,
                        error.l2, error.max);
  }
  std::vector<double> times = state.snapshot_times;
  times.push_back(clock.time);
  on_root(
      [this, file, times = std::move(times)] {
        for (const auto& [name, picture] : deck_.output.pictures)
          plot_snapshot(file, picture, path_ / picture_name(name, times.size() - 1));
        write_text_file(path_ / series_name, series_index(deck_, times));
        history_->flush();
      },
      std::move(note));
}

void Results::write_checkpoint(RunState state) {
  state.inputs = fingerprint_of_inputs(deck_);
  if (deck_.flow) state.flow = simulation_->flow().state();
  state.ledgers.clear();
  const auto tracers = static_cast<int>(deck_.tracers.size());
  for (int n = 0; n < tracers; ++n)
    state.ledgers.push_back(simulation_->transport().keeper(n).ledger);
  const SnapshotTime when{state.clock.step, deck_.time.physical(state.clock.time)};
  const std::filesystem::path file = path_ / checkpoint_name(when.step);
  on_root([this] { history_->flush(); });
  writer_->write(
      [this, file, when, text = serialise(state)](const Communicator& ranks) {
        return std::make_unique<CheckpointFile>(ranks, file, deck_, problem_.block(), when, text);
      },
      static_cast<int>(stored_fields(deck_).size()),
      [&](int n, const HostField& values) { simulation_->read(n, values); });
  on_root([this] { directory_.keep_newest_checkpoints(checkpoints_kept); },
          std::format("step {}, t = {:.6g}: wrote {}", when.step, when.time, file.string()));
}

void Results::write_summary(const std::string& json) {
  ranks_.on_root([&] { write_text_file(path_ / summary_name, json); });
}

Results::News Results::poll() {
  for (const std::string& note : writer_->collect()) reporter_.note(note);
  return {writer_->has_failed(), ranks_.is_root() && directory_.take_stop_request()};
}

void Results::finish() {
  on_root([this] { history_->flush(); });
  writer_->wait();
  for (const std::string& note : writer_->collect()) reporter_.note(note);
  writer_->throw_if_failed();
}

}  // namespace footpoint
