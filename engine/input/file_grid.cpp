#include "input/file_grid.hpp"

#include <format>
#include <sstream>

#include "input/coordinates.hpp"
#include "input/variable_shape.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

using Kind = Coordinates::Kind;

/// The component that tells the centres along an axis. On a C grid, the axis's own does not.
struct Witness {
  Witness(const Deck& deck, int axis)
      : source(component_for(deck, axis)),
        file(source.records.at(deck.land_record).file),
        variable(file.variable(source.variable)),
        shape(variable, source, stated_cells(deck.grid_spec)) {}

  static const FileVariable& component_for(const Deck& deck, int axis) {
    for (const int other : {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2}) {
      if (const auto& source = deck.velocity[other].stored) return *source;
    }
    return deck.velocity[axis].stored.value();
  }

  std::string subject() const {
    return std::format("{} holds {}", file.path().string(), variable.describe());
  }

  const FileVariable& source;
  NetcdfFile file;
  NetcdfVariable variable;
  VariableShape shape;
};

/// Longitude or latitude that varies along both horizontal dimensions.
bool has_curvilinear_coordinates(const NetcdfVariable& variable) {
  const char* geographic = "(.*_|x)?(lon|lat|long|longitude|latitude)(_.*)?";
  std::istringstream names(variable.text("coordinates") +
                           " lon lat longitude latitude nav_lon lon_rho XLONG");
  for (std::string name; names >> name;) {
    const auto found = variable.neighbour(name);
    if (found && found->dimensions().size() >= 2 &&
        (matches(name, geographic) || found->text("units").starts_with("degree"))) {
      return true;
    }
  }
  return false;
}

void check_projection(const Witness& witness, Deck& deck) {
  const auto mapping = witness.variable.neighbour(witness.variable.text("grid_mapping"));
  const std::string name = mapping ? mapping->text("grid_mapping_name") : "";
  if (name.empty() || name == "latitude_longitude") return;
  const char* compass = "(?!grid_)(.*_)?(east|north)ward_.*";
  if (name != "mercator" && matches(witness.variable.text("standard_name"), compass)) {
    throw InputError(
        "'{}' points by the compass, but the axes of its {} grid do not; use the components along "
        "the grid, or regrid to longitude and latitude",
        witness.source.variable, name);
  }
  if (name != "rotated_latitude_longitude") {
    deck.notes.push_back(
        std::format("distances are those on the {} map, whose scale factor is not applied", name));
  }
}

/// The deck's `lower` and `upper` place the cells, so the file's coordinates may only agree.
void check_placed_by_deck(const Coordinates& coordinates, const GridSpec& spec) {
  const std::vector<double>& values = coordinates.values;
  const char* remedy = "leave out grid.lower and grid.upper, so that the grid comes from the file";
  if (coordinates.variable.text("units").starts_with("deg") && !spec.spherical) {
    throw InputError("'{}' is in degrees; {}", coordinates.variable.name(), remedy);
  }
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  for (std::size_t n = 1; n < values.size(); ++n) {
    if (std::fabs(values[n] - values[n - 1] - step) > 0.01 * step) {
      throw InputError("'{}' is unevenly spaced; {}", coordinates.variable.name(), remedy);
    }
  }
}

Axis axis_of(const Witness& witness, int n, const Deck& deck, Kind& kind) {
  const GridSpec& spec = deck.grid_spec;
  const int length = witness.shape.length(n);
  const bool placed_by_deck = !spec.lower.empty();
  Axis axis{.cells = length};
  axis.stored.cells = length;
  if (const auto& variable = witness.shape.coordinates[n]) {
    const Coordinates coordinates(*variable, n);
    kind = coordinates.kind;
    axis = coordinates.to_axis();
    if (placed_by_deck) check_placed_by_deck(coordinates, spec);
  }
  if (!placed_by_deck && n < 2 && length > 1) {
    if (kind != Kind::length && kind != Kind::degrees &&
        has_curvilinear_coordinates(witness.variable)) {
      throw InputError(
          "{} on a curvilinear grid, which is not supported; regrid it to longitude and latitude, "
          "with the components turned to east and north, or treat it as flat with grid.lower and "
          "grid.upper in metres",
          witness.subject());
    }
    if (!axis.placed_by_file) {
      std::vector<int> cells{witness.shape.length(0), witness.shape.length(1),
                             witness.shape.length(2)};
      if (cells[2] == 1) cells.pop_back();
      throw InputError("{}, with no coordinates along {}; place it with grid.lower and grid.upper",
                       witness.subject(), axis_names[n])
          .guessing({std::format("grid.lower={}", std::vector<int>(cells.size())),
                     std::format("grid.upper={}", cells)});
    }
    if (!axis.is_length) {
      throw InputError(
          "the unit of {}, \"{}\", is not a known length; place the grid in metres with grid.lower "
          "and grid.upper",
          axis_names[n], axis.attributes["units"]);
    }
  }
  if (placed_by_deck) {
    axis = {.cells = axis.cells,
            .lower = spec.lower[n],
            .step = (spec.upper[n] - spec.lower[n]) / axis.cells,
            .points_down = axis.points_down,
            .stored = axis.stored};
  } else if (!axis.placed_by_file && length > 1) {
    axis.is_length = false;
  }
  const int dimension = witness.shape.dimension_of[n];
  if (dimension != VariableShape::none)
    axis.stored.dimension = witness.shape.dimensions[dimension].name;
  axis.stored.length = length;
  return axis;
}

}  // namespace

Index3 stated_cells(const GridSpec& spec) {
  Index3 cells;
  std::ranges::copy(spec.cells, cells.along);
  if (spec.cells.size() == 2 || spec.lower.size() == 2) cells[2] = 1;
  return cells;
}

Geometry grid_of_files(Deck& deck) {
  const GridSpec& spec = deck.grid_spec;
  const Index3 stated = stated_cells(spec);
  Geometry grid;
  Vec3<Kind> kinds;
  for (int n = 0; n < 3; ++n) {
    at_origin(Witness::component_for(deck, n).origin, [&] {
      const Witness witness(deck, n);
      const bool stated_3d = spec.cells.size() == 3 || spec.lower.size() == 3;
      const bool flat = n == 2 && !stated_3d && witness.shape.length(2) == 1;
      if (flat) grid.dimensions = 2;
      if (!flat && (n < 2 || stated[2] != 1 || stated_3d))
        grid.axes[n] = axis_of(witness, n, deck, kinds[n]);
      if (stated[n] != 0 && stated[n] != witness.shape.length(n)) {
        if (spec.cells.empty()) {
          throw InputError("{}, which has layers; give grid.lower and grid.upper a third number",
                           witness.subject());
        }
        throw InputError("{}, whose dimensions do not match grid.cells, {}", witness.subject(),
                         describe_shape(stated, stated_3d ? 3 : 2));
      }
      if (n == 0) check_projection(witness, deck);
    });
  }
  const bool in_degrees[] = {kinds[0] == Kind::degrees, kinds[1] == Kind::degrees};
  if (!spec.spherical && spec.lower.empty() && in_degrees[0] != in_degrees[1]) {
    throw InputError("{}: only one of x and y is in degrees; settle it with grid.geometry",
                     deck.origin("velocity"));
  }
  grid.spherical = spec.spherical.value_or(spec.lower.empty() && in_degrees[0]);
  if (grid.spherical && (kinds[0] == Kind::length || kinds[1] == Kind::length) &&
      spec.lower.empty()) {
    throw InputError("{}: the file's x and y are lengths, not degrees",
                     deck.origin("grid.geometry"));
  }
  return grid;
}

}  // namespace footpoint
