
#include <CLI/CLI.hpp>
#include <format>
#include <iostream>

#include "cli/command_line.hpp"
#include "cli/console.hpp"
#include "cli/lone_process.hpp"
#include "cli/signals.hpp"
#include "cli/teardown.hpp"
#include "footpoint/commands.hpp"

namespace footpoint {
namespace {

/// Runs a command between MPI's start and end.
int execute(const Command& command) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  try {
    Console console(rank == 0);
    return command({MPI_COMM_WORLD, console}) ? 0 : exit_failure;
  } catch (const Error& error) {
    if (!error.on_all_ranks()) {
      std::cerr << std::format("footpoint: rank {}: {}\n", rank, error.what());
      MPI_Abort(MPI_COMM_WORLD, error.status());
    }
    if (rank == 0) std::cerr << "footpoint: " << error.what() << '\n';
    return error.status();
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
    command = [message = explain(app, error)](const Job&) -> bool {
      throw Error(exit_bad_input, message, true);
    };
  }

  // MPI can take minutes to start, and a signal in that time is meant for the run too.
  if (app.got_subcommand("run")) catch_stop_signals();
  prepare_lone_process();
  skip_hdf5_teardown();
  int threading = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &threading);
  const int status = execute(command);
  MPI_Finalize();
  return status;
}

}  // namespace
}  // namespace footpoint

int main(int argc, char** argv) {
  try {
    return footpoint::start(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "footpoint: " << error.what() << '\n';
    return footpoint::exit_failure;
  }
}
