#include "cli/commands.hpp"

#include "cli/signals.hpp"
#include "io/atomic_file.hpp"
#include "io/comparison.hpp"
#include "simulation/resources.hpp"
#include "simulation/run.hpp"
#include "simulation/starter_deck.hpp"
#include "simulation/survey.hpp"
#include "simulation/validation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

Deck deck_of(const Session& session) {
  const Options& options = session.options;
  std::vector<std::string> overrides = options.overrides;
  if (!options.backend.empty()) overrides.push_back("run.backend=" + options.backend);
  Deck deck = load_deck(session.ranks, options.deck, overrides);
  if (!options.backend.empty()) deck.run.backend_origin = "--backend";
  return deck;
}

/// Reports the memory that a backend would need. A module loads without its device.
void report_memory(const Session& session, const Problem& problem, const std::string& backend) {
  const Communicator& ranks = session.ranks;
  const Deck& deck = problem.deck();
  try {
    const MemoryNeed need = ranks.together([&] {
      return memory_needed(problem, deck,
                           load_plugin(session.loader, backend, deck.run.backend_origin));
    });
    session.reporter.note(fmt::format("# memory on {}: {} for fields, and {} more on the host",
                                      backend, describe_bytes(ranks.reduced(need.device, MPI_SUM)),
                                      describe_bytes(ranks.reduced(need.host, MPI_SUM))));
  } catch (const SharedError& error) {
    if (error.status() == exit_bad_input) throw;
    session.reporter.note(fmt::format("# memory on {}: unknown, as {}", backend, error.what()));
  }
}

}  // namespace

int run_command(const Session& session) {
  Start start = Start::fresh;
  if (session.options.resume) start = Start::resume;
  if (session.options.overwrite) start = Start::overwrite;
  run_deck(deck_of(session), start, session.ranks, session.loader, session.reporter,
           catch_stop_signals());
  return 0;
}

int check_command(const Session& session) {
  const Problem problem(deck_of(session), session.ranks);
  const Deck& deck = problem.deck();
  const std::vector<std::string> remarks = survey(problem);

  // The remarks are comments, so that the whole report is a deck.
  Reporter& reporter = session.reporter;
  reporter.note(deck.resolved);
  for (const std::string& remark : remarks) reporter.note("# " + remark);
  if (deck.run.backend == "auto" && session.loader.has(gpu_backend)) {
    report_memory(session, problem, gpu_backend);
  }
  report_memory(session, problem,
                deck.run.backend == "auto" ? reference_backend : deck.run.backend);
  return 0;
}

int init_command(const Session& session) {
  const Options& options = session.options;
  std::filesystem::path path = options.deck;
  if (path.empty()) {
    const std::string stem = std::filesystem::path(options.files.front()).stem();
    path = stem.find_first_of("*?[") == std::string::npos && options.files.size() == 1
               ? stem + ".toml"
               : "deck.toml";
  }
  session.ranks.on_root([&] {
    if (options.overwrite || !std::filesystem::exists(path) || std::filesystem::is_empty(path))
      return;
    throw InputError("{} exists; replace it with --overwrite, or choose another name with --output",
                     path.string());
  });
  const std::string text = starter_deck(session.ranks, options.files, path, options.overrides);
  session.ranks.on_root([&] { write_text_file(path, text); });
  session.reporter.note(fmt::format("{}\n# Saved as {}", text, path.string()));
  return 0;
}

int validate_command(const Session& session) {
  return validate_deck(deck_of(session), session.ranks, session.loader, session.reporter)
             ? 0
             : exit_failure;
}

int diff_command(const Session& session) {
  const Options& options = session.options;
  FileComparison comparison;
  session.ranks.on_root(
      [&] { comparison = compare_files(options.first_file, options.second_file); });
  bool differ = !comparison.mismatches.empty();
  double largest_difference = 0;
  for (const auto& [name, difference] : comparison.fields) {
    session.reporter.note(fmt::format("{}: L1 {:.3e}, L2 {:.3e}, max {:.3e}", name, difference.l1,
                                      difference.l2, difference.max));
    largest_difference = std::max(largest_difference, difference.max);
  }
  for (const std::string& mismatch : comparison.mismatches) session.reporter.note(mismatch);
  differ = session.ranks.any(differ || largest_difference > options.tolerance);
  const char* agreement = largest_difference == 0 ? "identical" : "within the tolerance";
  session.reporter.note(differ ? "different" : agreement);
  return differ ? exit_failure : 0;
}

int backends_command(const Session& session) {
  std::vector<std::string> names = session.loader.names();
  if (!session.loader.has(gpu_backend)) names.insert(names.begin(), gpu_backend);
  for (const std::string& name : names) {
    std::string state;
    try {
      const DeviceInfo device = session.loader.load(name).device(session.ranks.rank_on_node());
      state = "ready: " + device.description;
    } catch (const std::exception& error) {
      state = fmt::format("unavailable: {}", error.what());
    }
    session.reporter.note(fmt::format("{:14} {}", name, state));
  }
  return 0;
}

int keys_command(const Session& session) {
  session.reporter.note(deck_reference());
  return 0;
}

}  // namespace footpoint
