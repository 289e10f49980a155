#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "io/teardown.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

using Command = std::function<int(const Session&)>;

void describe_commands(CLI::App& app, Options& options, Command& chosen) {
  const auto add = [&](const char* name, const char* purpose, const Command& command) {
    return app.add_subcommand(name, purpose)->callback([&chosen, command] { chosen = command; });
  };
  const auto with_overrides = [&](CLI::App* command) {
    command->add_option("--set", options.overrides, "Overrides a key of the deck; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    return command;
  };
  const auto with_deck = [&](CLI::App* command) {
    command->add_option("deck", options.deck, "The input deck (TOML)")->required();
    command->add_option("--backend", options.backend, "Overrides run.backend")->type_name("NAME");
    return with_overrides(command);
  };
  CLI::App* init =
      with_overrides(add("init", "Write a starter deck for velocity files", init_command));
  init->add_option("files", options.files, "NetCDF or HDF5 files, or a glob")->required();
  init->add_option("-o,--output", options.deck,
                   "The deck to write; by default, named after the file");
  init->add_flag("--overwrite", options.overwrite, "Replace a deck of that name");
  CLI::App* run = with_deck(add("run", "Run a deck", run_command));
  CLI::Option* resume = run->add_flag(
      "--resume", options.resume, "Continue from the newest whole checkpoint, or start if none");
  run->add_flag("--overwrite", options.overwrite, "Replace earlier results")->excludes(resume);
  with_deck(add("check", "Check a deck and its files; print it resolved, with its memory",
                check_command));
  with_deck(add("validate", "Compare a backend with portable in float64", validate_command));
  CLI::App* diff = add("diff", "Compare two snapshots or checkpoints", diff_command);
  diff->add_option("a", options.first_file, "A snapshot or checkpoint")->required();
  diff->add_option("b", options.second_file, "Another")->required();
  diff->add_option("--tolerance", options.tolerance,
                   "The largest difference that passes; default 0")
      ->check(CLI::NonNegativeNumber);
  add("backends", "List the backends and their devices", backends_command);
  add("keys", "List the keys of a deck", keys_command);
  app.set_version_flag("--version", "footpoint " FOOTPOINT_VERSION);
  app.require_subcommand(1);
  app.footer("Exit status: 0 success, 1 a failed run or comparison, 2 bad input.");
}

/// Adds the nearest valid name to an unknown command or option.
std::string explain(CLI::App& app, const CLI::ParseError& error) {
  const std::vector<std::string> unknown = app.remaining(true);
  const std::vector<CLI::App*> commands = app.get_subcommands();
  std::vector<std::string> known;
  if (!unknown.empty() && commands.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  } else if (!unknown.empty() && unknown[0].starts_with('-')) {
    for (const CLI::Option* option : commands[0]->get_options()) {
      if (option->nonpositional()) known.push_back(option->get_name());
    }
  }
  if (known.empty()) return fmt::format("{}; see footpoint --help", error.what());
  return fmt::format("unknown {} '{}'; {}", commands.empty() ? "command" : "option", unknown[0],
                     suggestion(unknown[0], known));
}

/// Runs a command between MPI's start and end.
int execute(const Command& command, const Options& options) {
  const Communicator ranks(MPI_COMM_WORLD);
  try {
    PluginLoader loader(
        std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() /
        "lib/footpoint");
    Console console(ranks.is_root());
    return command({options, ranks, loader, console});
  } catch (const SharedError& error) {
    if (ranks.is_root()) std::cerr << "footpoint: " << error.what() << std::endl;
    return error.status();
  } catch (const std::exception& error) {
    // The other ranks know nothing of this, and may be waiting for this one.
    const bool alone = ranks.size() == 1;
    std::cerr << "footpoint: " << (alone ? "" : fmt::format("rank {}: ", ranks.rank()))
              << error.what() << std::endl;
    if (!alone) MPI_Abort(MPI_COMM_WORLD, exit_status(error));
    return exit_status(error);
  }
}

int start(int argc, char** argv) {
  CLI::App app("Footpoint: semi-Lagrangian advection on GPUs and clusters", "footpoint");
  Options options;
  Command command;
  describe_commands(app, options, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    command = [message = explain(app, error)](const Session&) -> int {
      throw SharedError(exit_bad_input, message);
    };
  }

  // MPI can take minutes to start, and a signal in that time is meant for the run too.
  if (app.got_subcommand("run")) catch_stop_signals();
  // Without mpirun, Open MPI would otherwise start a daemon, which is slow and needs ssh.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  skip_hdf5_teardown();
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threading);
  const int status = execute(command, options);
  MPI_Finalize();
  return status;
}

}  // namespace
}  // namespace footpoint

int main(int argc, char** argv) {
  try {
    return footpoint::start(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "footpoint: " << error.what() << std::endl;
    return footpoint::exit_failure;
  }
}
