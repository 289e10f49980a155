#include "footpoint/commands.hpp"

#include <format>

#include "api/library.hpp"
#include "io/atomic_file.hpp"
#include "io/comparison.hpp"
#include "picture/plot.hpp"
#include "simulation/resources.hpp"
#include "simulation/run.hpp"
#include "simulation/starter_deck.hpp"
#include "simulation/survey.hpp"
#include "simulation/validation.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

namespace fs = std::filesystem;

/// Calls `work` with ranks of the library's own.
template <class Work>
auto with_ranks(const Job& job, const Work& work) {
  return guarded(job.ranks, [&] { return work(Communicator(job.ranks)); });
}

Deck deck_of(const Communicator& ranks, const DeckFile& file) {
  std::vector<std::string> overrides = file.overrides;
  if (!file.backend.empty()) overrides.push_back("run.backend=" + file.backend);
  Deck deck = load_deck(ranks, file.path, overrides);
  if (!file.backend.empty()) deck.run.backend_origin = "--backend";
  return deck;
}

/// The memory that a backend would need. A module loads without its device.
std::string describe_memory(PluginLoader& loader, const Problem& problem,
                            const std::string& backend) {
  const Communicator& ranks = problem.ranks();
  const Deck& deck = problem.deck();
  try {
    const MemoryNeed need = ranks.together([&] {
      return memory_needed(problem, deck, load_plugin(loader, backend, deck.run.backend_origin));
    });
    return std::format("memory on {}: {} for fields, and {} more on the host", backend,
                       describe_bytes(ranks.reduced(need.device, MPI_SUM)),
                       describe_bytes(ranks.reduced(need.host, MPI_SUM)));
  } catch (const SharedError& error) {
    if (error.status() == exit_bad_input) throw;
    return std::format("memory on {}: unknown, as {}", backend, error.what());
  }
}

}  // namespace

void run(const Job& job, const DeckFile& deck, Start start, const std::atomic<int>* stop) {
  with_ranks(job, [&](const Communicator& ranks) {
    const std::atomic<int> never = 0;
    PluginLoader loader = library_loader();
    run_deck(deck_of(ranks, deck), start, ranks, loader, job.reporter,
             stop != nullptr ? *stop : never);
  });
}

void check(const Job& job, const DeckFile& deck) {
  with_ranks(job, [&](const Communicator& ranks) {
    const Problem problem(deck_of(ranks, deck), ranks);
    std::vector<std::string> remarks = survey(problem);
    PluginLoader loader = library_loader();
    const std::string& backend = problem.deck().run.backend;
    if (backend == "auto" && loader.has(gpu_backend))
      remarks.push_back(describe_memory(loader, problem, gpu_backend));
    remarks.push_back(
        describe_memory(loader, problem, backend == "auto" ? reference_backend : backend));
    // The remarks are comments, so that the whole report is a deck.
    job.reporter.note(problem.deck().resolved);
    for (const std::string& remark : remarks) job.reporter.note("# " + remark);
  });
}

bool validate(const Job& job, const DeckFile& deck, const std::string& picture) {
  return with_ranks(job, [&](const Communicator& ranks) {
    if (!picture.empty()) ranks.on_root([&] { require_picture_path(picture); });
    PluginLoader loader = library_loader();
    return validate_deck(deck_of(ranks, deck), ranks, loader, job.reporter, picture);
  });
}

void init(const Job& job, const std::vector<std::string>& files, const DeckFile& deck,
          bool overwrite) {
  with_ranks(job, [&](const Communicator& ranks) {
    if (files.empty()) throw SharedError(exit_bad_input, "name at least one velocity file");
    fs::path path = deck.path;
    if (path.empty()) {
      const std::string stem = fs::path(files.front()).stem();
      path = stem.find_first_of("*?[") == std::string::npos && files.size() == 1 ? stem + ".toml"
                                                                                 : "deck.toml";
    }
    ranks.on_root([&] {
      if (overwrite || !fs::exists(path) || fs::is_empty(path)) return;
      throw InputError(
          "{} exists; replace it with --overwrite, or choose another name with --output",
          path.string());
    });
    const std::string text = starter_deck(ranks, files, path, deck.overrides);
    ranks.on_root([&] { write_text_file(path, text); });
    job.reporter.note(std::format("{}\n# Saved as {}", text, path.string()));
  });
}

bool diff(const Job& job, const std::string& first, const std::string& second, double tolerance) {
  return with_ranks(job, [&](const Communicator& ranks) {
    FileComparison comparison;
    ranks.on_root([&] { comparison = compare_files(first, second); });
    double largest_difference = 0;
    for (const auto& [name, difference] : comparison.fields) {
      job.reporter.note(std::format("{}: L1 {:.3e}, L2 {:.3e}, max {:.3e}", name, difference.l1,
                                    difference.l2, difference.max));
      largest_difference = std::max(largest_difference, difference.max);
    }
    for (const std::string& mismatch : comparison.mismatches) job.reporter.note(mismatch);
    const bool differ = ranks.any(!comparison.mismatches.empty() || largest_difference > tolerance);
    const char* agreement = largest_difference == 0 ? "identical" : "within the tolerance";
    job.reporter.note(differ ? "different" : agreement);
    return !differ;
  });
}

void plot(const Job& job, const std::string& file, const Picture& picture,
          const std::string& output) {
  with_ranks(job, [&](const Communicator& ranks) {
    std::string written;
    ranks.on_root([&] { written = plot_file(file, picture, output); });
    job.reporter.note("wrote " + ranks.broadcast(written));
  });
}

void list_backends(const Job& job) {
  with_ranks(job, [&](const Communicator& ranks) {
    PluginLoader loader = library_loader();
    std::vector<std::string> names = loader.names();
    if (!loader.has(gpu_backend)) names.insert(names.begin(), gpu_backend);
    for (const std::string& name : names) {
      std::string state;
      try {
        state = "ready: " + loader.load(name).device(ranks.rank_on_node()).description;
      } catch (const std::exception& error) {
        state = std::format("unavailable: {}", error.what());
      }
      job.reporter.note(std::format("{:14} {}", name, state));
    }
  });
}

std::string deck_keys() { return deck_reference(); }

std::string version() { return FOOTPOINT_VERSION; }

}  // namespace footpoint
