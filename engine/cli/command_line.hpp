#pragma once

#include <CLI/CLI.hpp>
#include <functional>

#include "footpoint/commands.hpp"

namespace footpoint {

struct Options {
  DeckFile deck;
  std::vector<std::string> files;
  std::string first_file;
  std::string second_file;
  std::string output;
  bool resume = false;
  bool overwrite = false;
  double tolerance = 0;
  Picture picture;
};

/// Returns whether it succeeded.
using Command = std::function<bool(const Job&)>;

/// Parsing `app` then fills in `options`, and sets `chosen` to a command that uses them.
void describe_commands(CLI::App& app, Options& options, Command& chosen);

/// Adds the nearest valid name to an unknown command or option.
std::string explain(CLI::App& app, const CLI::ParseError& error);

}  // namespace footpoint
