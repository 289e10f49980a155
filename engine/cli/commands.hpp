#pragma once

#include <string>
#include <vector>

#include "backend/loader.hpp"
#include "domain/communicator.hpp"
#include "simulation/reporter.hpp"

namespace footpoint {

struct Options {
  std::string deck;
  std::string backend;
  std::vector<std::string> overrides;
  std::vector<std::string> files;
  bool resume = false;
  bool overwrite = false;
  std::string first_file;
  std::string second_file;
  double tolerance = 0;
};

struct Session {
  const Options& options;
  const Communicator& ranks;
  PluginLoader& loader;
  Reporter& reporter;
};

/// Each is collective, and returns the exit status.
int run_command(const Session& session);
int check_command(const Session& session);
int init_command(const Session& session);
int validate_command(const Session& session);
int diff_command(const Session& session);
int backends_command(const Session& session);
int keys_command(const Session& session);

}  // namespace footpoint
