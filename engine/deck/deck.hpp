#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "backend/backend.hpp"
#include "deck/expression.hpp"
#include "deck/timeline.hpp"
#include "footpoint/types.hpp"

namespace footpoint {

/// One time's values of a variable.
struct Record {
  std::filesystem::path file;
  std::size_t index = 0;
};

/// A variable in NetCDF or HDF5 files.
struct FileVariable {
  std::filesystem::path directory;  ///< that the patterns start from
  std::vector<std::string> patterns;
  std::string variable;  ///< empty if it is to be found
  std::optional<std::int64_t> frame;
  std::optional<std::int64_t> component;
  std::vector<std::string> dimensions;  ///< the role of each, or an index to take
  std::string units;
  std::optional<double> missing;  ///< stands in for missing values
  std::optional<int> stagger;     ///< the side of its cell that a value is on
  std::optional<bool> points_down;
  std::string origin;  ///< "deck.toml:12: velocity.u", to start a message with
  double factor = 1;
  int velocity_axis = -1;
  bool is_mask = false;

  // Set when the deck is bound to its files.
  bool leads_with_time = false;
  std::string spare_units;  ///< for a file that has none

  std::vector<Record> records;  ///< one, or one for each time of the deck's timeline
};

/// A field is read from `stored` if that is set, and is `expression` otherwise.
struct FieldSpec {
  bool is_zero() const { return !stored && expression.is_zero(); }

  Expression expression;
  std::optional<FileVariable> stored;
};

enum class Conserve : std::uint8_t { automatic, always, never };

struct TracerSpec {
  bool diffuses() const { return diffusivity != Vec3<double>{}; }

  std::string name;
  FieldSpec initial;
  std::optional<Expression> inflow = Expression();  ///< if not set, the value at the edge
  FieldSpec source;
  double decay = 0;
  Vec3<double> diffusivity;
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

/// What a solved flow does at one outer face. It means nothing on a periodic axis.
struct FlowBoundary {
  bool operator==(const FlowBoundary&) const = default;

  FlowFace kind = FlowFace::no_slip;
  std::array<Expression, 3> velocity;
};

struct FlowSpec {
  /// The names that snapshots may hold, in the order of FlowQuantity.
  static constexpr std::array quantities{"vorticity_x", "vorticity_y", "vorticity_z",
                                         "vorticity",   "q_criterion", "pressure"};
  static constexpr double usual_cfl = 1.5;

  /// Whether a force or a boundary names t.
  bool is_driven_unsteadily() const;
  bool is_driven_by_tracers() const;

  double viscosity = 0;
  std::array<FieldSpec, 3> initial;
  std::array<Expression, 3> force;
  std::array<std::array<FlowBoundary, 2>, 3> faces;
  double tolerance = 0;
  int max_iterations = 0;
};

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

/// What a deck says of its grid. The velocity's files supply the rest.
struct GridSpec {
  struct Crop {
    double low = 0;
    double high = 0;
    bool operator==(const Crop&) const = default;
  };

  std::vector<int> cells;
  std::vector<double> lower;
  std::vector<double> upper;
  std::optional<bool> spherical;
  double radius = 0;
  std::array<Face, 2> usual_faces{Face::open,
                                  Face::open};  ///< of axes that have none and do not wrap
  std::array<std::optional<std::array<Face, 2>>, 3> faces;
  std::array<std::optional<Crop>, 3> crop;
  Index3 refine{1, 1, 1};
};

/// What the [velocity] table says of its files as a whole.
struct SeriesSpec {
  FileVariable shared;  ///< what components and other fields leave out
  std::string time_units;
  std::optional<double> longest_gap;
};

struct RunSpec {
  std::string backend;
  std::string backend_origin;
  Precision precision = Precision::float32;
  std::optional<std::int64_t> max_steps;
  std::optional<double> max_minutes;
  bool overlap = true;
  bool gpu_aware_mpi = false;
  std::optional<int> device;  ///< in place of the rank's number on its node
};

/// Every `stride`-th cell of a box, from its lower corner.
struct Sampling {
  /// The samples that lie in `cells`, by their own indices.
  Box within(const Box& cells) const;
  Index3 counts() const { return within(box).upper; }

  Box box;
  Index3 stride{1, 1, 1};
};

struct OutputSpec {
  std::filesystem::path directory;
  std::optional<double> every;
  std::int64_t history_steps = 0;
  /// The variable's name, and its horizon in physical time: positive for the future.
  std::vector<std::pair<std::string, double>> lyapunov_exponents;
  std::vector<std::string> fields;  ///< in the order of the snapshot's variables
  std::array<std::optional<GridSpec::Crop>, 3> crop;
  Sampling sampling;
  int compression = 0;
  std::vector<std::pair<std::string, Picture>> pictures;  ///< by name
};

struct CheckpointSpec {
  std::optional<std::int64_t> every_steps;
  std::optional<double> every_minutes;
};

/// A deck that has been checked, with its defaults filled in. One that names files is complete only
/// once it is bound to them.
struct Deck {
  bool corrects_mass() const;
  bool has_density() const;
  bool has_solids() const { return solid || has_land; }
  bool velocity_is_stored() const {
    return velocity[0].stored || velocity[1].stored || velocity[2].stored;
  }
  /// Whether a 3D flow has no w.
  bool layered() const {
    return grid.dimensions == 3 && !flow && !is_hosted && velocity[2].is_zero();
  }
  Refinement refinement() const { return {grid_spec.refine}; }
  /// The records that the velocity lies between, from a time on the run's clock onwards.
  Span span_from(double clock) const {
    return timeline.steady() ? Span{} : timeline.span_from(time.physical(clock), time.direction());
  }
  /// Where `key` was given, or else its table, to start a message with.
  std::string origin(const std::string& key) const;

  GridSpec grid_spec;
  Geometry velocity_grid;
  Geometry grid;                   ///< of the tracers
  std::optional<FieldSpec> solid;  ///< above 0, or missing, in obstacles
  bool has_land = false;           ///< cells where the velocity has no data; set by Problem
  SeriesSpec series;
  Timeline timeline;
  int land_record = 0;  ///< the first that the run uses
  TimeSpec time;
  std::array<FieldSpec, 3> velocity;
  bool is_hosted = false;        ///< another program lends the velocity, step by step
  std::optional<FlowSpec> flow;  ///< if set, `velocity` is not used
  std::vector<TracerSpec> tracers;
  Scheme scheme;
  RunSpec run;
  OutputSpec output;
  CheckpointSpec checkpoint;

  std::string resolved;            ///< as TOML, with overrides and defaults
  std::vector<std::string> notes;  ///< assumptions that the log should state
  std::map<std::string, std::string> origins;
};

/// Parses the text of the deck at `path`, after applying overrides of the form `key=value`.
/// Opens no file. Throws InputError.
Deck parse_deck(const std::string& text, const std::filesystem::path& path,
                const std::vector<std::string>& overrides = {}, bool is_hosted = false);

std::string read_deck_text(const std::filesystem::path& path);

std::vector<std::string> tracer_names(const Deck& deck);

/// The fields that make up the state of a run, tracers first, by their paths in a checkpoint.
std::vector<std::string> stored_fields(const Deck& deck);

/// Every variable that the deck reads from a file.
std::vector<FileVariable> file_variables(const Deck& deck);

/// Completes the grids, given the velocity's axes and whether they are on a sphere, and checks the
/// rest of the deck against them. Throws InputError.
void place_on_grid(Deck& deck, Geometry grid);

/// The axes that `cells`, `lower` and `upper` describe.
Geometry stated_grid(const Deck& deck);

/// What is wrong with a picture of a grid whose axes have these `ends`; empty if nothing is.
std::string picture_fault(const Picture& picture, int dimensions,
                          const std::function<std::array<double, 2>(int axis)>& ends);

/// A Markdown table of every key.
std::string deck_reference();

}  // namespace footpoint
