#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "deck/expression.hpp"

namespace footpoint {

/// A variable in a NetCDF or HDF5 file.
struct FileVariable {
  std::filesystem::path file;
  std::string variable;
  std::optional<std::int64_t> frame;
  std::string origin;  ///< "deck.toml:12: velocity.u", to start a message with
  double factor = 1;
};

/// A field is read from `stored` if that is set, and is `expression` otherwise.
struct FieldSpec {
  Expression expression;
  std::optional<FileVariable> stored;
};

enum class Conserve : std::uint8_t { automatic, always, never };

struct TracerSpec {
  std::string name;
  FieldSpec initial;
  Expression inflow;
  Expression source;
  double decay = 0;
  double diffusivity = 0;
  double settling = 0;  ///< towards lower values of the last coordinate
  bool density = false;
  Conserve conserve = Conserve::automatic;
  std::optional<Expression> exact;
  std::string units;
  bool unbounded = false;  ///< a field of the engine's own, with no range and no budget
};

inline TracerSpec helper_tracer(std::string name) {
  return {.name = std::move(name), .conserve = Conserve::never, .unbounded = true};
}

/// A run's clock goes from 0 to `duration`, whichever way physical time goes. Expressions in a Deck
/// are in terms of that clock.
struct TimeSpec {
  int direction() const { return end < start ? -1 : 1; }
  double physical(double clock) const {
    return clock == duration ? end : start + direction() * clock;
  }

  double start = 0;
  double end = 0;
  double duration = 0;
  std::optional<double> cfl;  ///< exactly one of these two is set
  std::optional<double> dt;
};

struct RunSpec {
  std::string backend;
  std::string backend_origin;
  Precision precision = Precision::float32;
  std::optional<std::int64_t> max_steps;
  std::optional<double> max_minutes;
};

struct OutputSpec {
  std::filesystem::path directory;
  std::optional<double> every;
  std::int64_t history_steps = 0;
  /// The variable's name, and its horizon in physical time: positive for the future.
  std::vector<std::pair<std::string, double>> lyapunov_exponents;
};

struct CheckpointSpec {
  std::optional<std::int64_t> every_steps;
  std::optional<double> every_minutes;
};

/// A deck that has been checked, with its defaults filled in.
struct Deck {
  bool corrects_mass() const;
  bool has_density() const;

  Grid grid;
  std::optional<FieldSpec> solid;  ///< above 0 in obstacles
  TimeSpec time;
  std::array<FieldSpec, 3> velocity;
  std::vector<TracerSpec> tracers;
  Scheme scheme;
  RunSpec run;
  OutputSpec output;
  CheckpointSpec checkpoint;

  std::string resolved;            ///< as TOML, with overrides and defaults
  std::vector<std::string> notes;  ///< assumptions that the log should state
};

/// Parses the text of the deck at `path`, after applying overrides of the form `key=value`.
/// Opens no file. Throws InputError.
Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {});

std::string read_deck_text(const std::filesystem::path& path);

/// The keys in which two decks describe different problems. When a run ends, where it runs and
/// what it writes are not among them.
std::vector<std::string> physical_differences(const Deck& a, const Deck& b);

/// Every variable that the deck reads from a file.
std::vector<FileVariable> file_variables(const Deck& deck);

/// A Markdown table of every key.
std::string deck_reference();

}  // namespace footpoint
