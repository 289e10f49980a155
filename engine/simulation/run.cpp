#include "simulation/run.hpp"

#include <csignal>
#include <format>
#include <nlohmann/json.hpp>
#include <ranges>

#include "simulation/resources.hpp"
#include "simulation/results.hpp"
#include "simulation/stopwatch.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

/// The time loop, and the schedules of what it writes.
class Run {
 public:
  Run(const Deck& deck, Start start, const Communicator& ranks, PluginLoader& loader,
      Reporter& reporter, const std::atomic<int>& signal)
      : reporter_(reporter),
        signal_(signal),
        backend_(choose_backend(loader, ranks, deck.run.backend, deck.run.backend_origin)),
        problem_(deck, ranks),
        deck_(problem_.deck()),
        results_(problem_, *backend_.plugin, start, reporter) {
    require_room(problem_, {{deck_, backend_}});
    reporter_.note("backend: " + backend_.describe(deck_.run.precision));
    reporter_.note("grid: " + problem_.describe());
    for (const std::string& note : deck_.notes) reporter_.note(note);
    simulation_ = Simulation::create(problem_, deck_, *backend_.plugin);
    results_.attach(*simulation_);
  }

  void execute() {
    begin();
    watch_.switch_to("stepping");
    try {
      while (!finished() && !stopping()) take_step();
    } catch (const SharedError&) {
      results_.finish();
      throw;
    }
    simulation_->check();
    watch_.switch_to("output");
    // A stop is off the schedule: it is written but not recorded, so a resumed run replaces it.
    if (state_.history_step != state_.clock.step) results_.add_history_row(state_);
    if (state_.snapshot_times.back() != state_.clock.time) results_.write_snapshot(state_);
    if (checkpoint_step_ != state_.clock.step) checkpoint();
    watch_.switch_to("last_writes");
    results_.finish();
    summarise();
  }

 private:
  /// Wall-clock limits are looked at about this often, in seconds.
  static constexpr double poll_interval = 0.2;

  void begin() {
    if (auto restored = results_.restore()) {
      state_ = std::move(*restored);
      checkpoint_step_ = state_.clock.step;
    } else {
      simulation_->set_initial_state();
    }
    first_ = state_.clock;
    // A velocity that cannot be followed should stop the run before earlier results are removed.
    if (Clock trial = first_; !finished())
      simulation_->plan(trial, problem_.next_output(trial.time));
    watch_.switch_to("output");
    results_.open(state_);
    if (state_.snapshot_times.empty()) {
      add_history_row();
      snapshot();
    }
  }

  bool finished() const { return state_.clock.time >= deck_.time.duration; }

  bool stopping() {
    if (steps_taken() == deck_.run.max_steps) stop_reason_ = "max_steps";
    return !stop_reason_.empty();
  }

  /// A record that turns out to be bad ends the run, but costs none of the steps before it.
  Step plan(double target) {
    try {
      return simulation_->plan(state_.clock, target);
    } catch (const SharedError& error) {
      if (error.status() != exit_bad_input || checkpoint_step_ == state_.clock.step) throw;
      simulation_->check();
      checkpoint();
      throw;
    }
  }

  std::int64_t steps_taken() const { return state_.clock.step - first_.step; }

  void take_step() {
    Clock& clock = state_.clock;
    const double target = problem_.next_output(clock.time);
    const Step step = plan(target);
    simulation_->advance(clock, step);
    clock.advance(step);
    report_mass_rules();
    state_.last_dt = step.dt;
    state_.largest_cfl = std::max(state_.largest_cfl, step.cfl());

    const auto& every_steps = deck_.checkpoint.every_steps;
    const bool snapshot_due = clock.time == target;
    const bool row_due = snapshot_due || clock.step % deck_.output.history_steps == 0;
    bool checkpoint_due = every_steps && clock.step % *every_steps == 0;
    const bool poll_due = snapshot_due || checkpoint_due || steps_taken() >= next_poll_;
    if (row_due || poll_due) simulation_->check();
    if (poll_due) checkpoint_due |= poll();
    if (row_due) add_history_row();
    if (snapshot_due) snapshot();
    if (checkpoint_due) checkpoint();
  }

  /// Logs each tracer's rule at the first step, and the first few times that it changes.
  void report_mass_rules() {
    constexpr std::size_t most_changes = 10;
    const FlowCharacter& flow = simulation_->character();
    const std::pair verdict(flow.solenoidal(), flow.solenoidal() && flow.crosses_walls);
    if (std::exchange(verdict_, verdict) == verdict || verdicts_reported_++ > most_changes) return;
    for (const auto& [n, tracer] : std::views::enumerate(deck_.tracers)) {
      if (verdicts_reported_ > 1 && (tracer.conserve != Conserve::automatic || tracer.density))
        continue;
      reporter_.note(std::format("step {}: the mass of {} {}", state_.clock.step, tracer.name,
                                 simulation_->transport().keeper(n).describe(flow)));
    }
    if (verdicts_reported_ > most_changes)
      reporter_.note("further changes of these rules are not logged");
  }

  double physical_time() const { return deck_.time.physical(state_.clock.time); }

  /// Agrees on what depends on the wall clock. Returns whether a checkpoint is due.
  bool poll() {
    const Results::News news = results_.poll();
    double agreed[] = {watch_.elapsed(),
                       watch_.elapsed() - checkpointed_at_,
                       watch_.seconds().at("stepping"),
                       static_cast<double>(signal_),
                       news.stop_requested ? 1.0 : 0.0,
                       news.failed ? 1.0 : 0.0};
    problem_.ranks().reduce(std::span<double>(agreed), MPI_MAX);
    const auto [elapsed, since_checkpoint, stepping, signal, stop_file, failed] = agreed;
    if (failed > 0) results_.finish();
    const auto steps = static_cast<double>(steps_taken());
    next_poll_ = steps_taken() +
                 static_cast<std::int64_t>(std::clamp<double>(poll_interval * steps / stepping, 1,
                                                              FaultMonitor::most_steps_unchecked));
    if (elapsed >= 60 * deck_.run.max_minutes.value_or(HUGE_VAL)) stop_reason_ = "max_minutes";
    if (signal > 0)
      stop_reason_ = signal == SIGUSR1 ? "SIGUSR1" : signal == SIGINT ? "SIGINT" : "SIGTERM";
    if (stop_file > 0) stop_reason_ = "stop file";

    const Clock& clock = state_.clock;
    const double running = elapsed - watch_.seconds().at("start_up");
    reporter_.progress({clock.step, physical_time(), clock.time / deck_.time.duration,
                        rate(stepping),
                        running * (deck_.time.duration - clock.time) / (clock.time - first_.time)});
    return since_checkpoint >= 60 * deck_.checkpoint.every_minutes.value_or(HUGE_VAL);
  }

  double rate(double stepping) const {
    const auto cells = static_cast<double>(deck_.grid.box().count());
    return cells * static_cast<double>(steps_taken()) / stepping;
  }

  void add_history_row() {
    results_.add_history_row(state_);
    state_.history_step = state_.clock.step;
    state_.largest_cfl = 0;
  }

  void snapshot() {
    watch_.during("output", [&] { results_.write_snapshot(state_); });
    state_.snapshot_times.push_back(state_.clock.time);
  }

  void checkpoint() {
    watch_.during("checkpoints", [&] { results_.write_checkpoint(state_); });
    checkpoint_step_ = state_.clock.step;
    checkpointed_at_ = watch_.elapsed();
  }

  void summarise() {
    const Communicator& ranks = problem_.ranks();
    std::map<std::string, double> seconds = watch_.seconds();
    for (auto& [phase, spent] : seconds) spent = ranks.reduced(spent, MPI_MAX);
    const MemoryNeed memory = memory_needed(problem_, deck_, *backend_.plugin);
    const char* status = finished() ? "finished" : "stopped";
    nlohmann::ordered_json summary{
        {"status", status},
        {"steps", state_.clock.step},
        {"time", physical_time()},
        {"backend", backend_.name},
        {"device", backend_.device.description},
        {"precision", name_of(deck_.run.precision)},
        {"ranks", ranks.size()},
        {"cell_updates_per_second", rate(seconds["stepping"])},
        {"seconds", seconds},
        {"memory",
         {{"device_bytes", std::llround(ranks.reduced(memory.device, MPI_SUM))},
          {"host_bytes", std::llround(ranks.reduced(memory.host, MPI_SUM))}}}};
    if (!finished()) summary["stop_reason"] = stop_reason_;
    for (const auto& [name, error] : results_.errors()) {
      summary["errors"][name] = {{"l1", error.l1}, {"l2", error.l2}, {"max", error.max}};
    }
    results_.write_summary(summary.dump(2) + '\n');
    reporter_.note(std::format(
        "{} at step {}, t = {:.6g}, in {:.3g} s; {:.3g} cell updates a second{}", status,
        state_.clock.step, physical_time(), watch_.elapsed(), rate(seconds["stepping"]),
        finished() ? "" : std::format(" ({}); continue with --resume", stop_reason_)));
  }

  Stopwatch watch_{"start_up"};
  Reporter& reporter_;
  const std::atomic<int>& signal_;
  BackendChoice backend_;
  Problem problem_;
  const Deck& deck_;
  std::unique_ptr<Simulation> simulation_;
  Results results_;
  RunState state_;
  Clock first_;  ///< where this job started
  std::int64_t next_poll_ = 1;
  std::int64_t checkpoint_step_ = -1;
  double checkpointed_at_ = 0;
  std::string stop_reason_;
  std::optional<std::pair<bool, bool>> verdict_;
  std::size_t verdicts_reported_ = 0;
};

}  // namespace

void run_deck(const Deck& deck, Start start, const Communicator& ranks, PluginLoader& loader,
              Reporter& reporter, const std::atomic<int>& signal) {
  Run(deck, start, ranks, loader, reporter, signal).execute();
}

}  // namespace footpoint
