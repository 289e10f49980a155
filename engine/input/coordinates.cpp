#include "input/coordinates.hpp"

#include <algorithm>

#include "input/units.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

/// The faces and centres in turn, or nothing unless the bounds tile the axis round its centres.
std::vector<double> nodes_from_bounds(const Coordinates& coordinates) {
  const auto variable = coordinates.variable.neighbour(coordinates.variable.text("bounds"));
  if (!variable) return {};
  std::vector<double> bounds = variable->read_all();
  const std::vector<double>& centres = coordinates.values;
  if (bounds.size() != 2 * centres.size() || !std::ranges::all_of(bounds, is_finite<double>))
    return {};
  std::ranges::sort(bounds);
  std::vector<double> nodes{bounds.front()};
  for (std::size_t n = 0; n < centres.size(); ++n) {
    const double low = bounds[2 * n];
    const double high = bounds[2 * n + 1];
    if (!(low < centres[n] && centres[n] < high) || low - nodes.back() > 1e-3 * (high - low))
      return {};
    nodes.insert(nodes.end(), {centres[n], high});
  }
  return nodes;
}

}  // namespace

Coordinates::Coordinates(const NetcdfVariable& variable, int axis)
    : variable(variable), values(variable.read_all()) {
  const std::string units = variable.text("units");
  if (axis < 2 &&
      (matches(units, "deg.*") ||
       (is_unitless(units) && matches(variable.name(), "lon|lat|longitude|latitude")))) {
    kind = Kind::degrees;
  } else if (!variable.text("formula_terms").empty()) {
    kind = Kind::other;
  } else if (!is_unitless(units)) {
    const auto metres = conversion(units, "m");
    const auto pascals = conversion(units == "mb" ? "mbar" : units, "Pa");
    kind = metres ? Kind::length : pascals ? Kind::pressure : Kind::other;
    scale = metres.value_or(pascals.value_or(1));
  }

  is_longitude = kind == Kind::degrees && axis == 0;
  for (std::size_t n = 1; is_longitude && n < values.size(); ++n) {
    values[n] -= full_circle * std::round((values[n] - values[n - 1]) / full_circle);
  }
  descending = values.front() > values.back();
  if (descending) std::ranges::reverse(values);
  for (std::size_t n = 0; n < values.size(); ++n) {
    if (is_finite(values[n]) && (n == 0 || values[n] > values[n - 1])) continue;
    throw InputError("the coordinate '{}' is missing, repeats or turns back at index {}",
                     variable.name(), descending ? values.size() - 1 - n : n);
  }
}

Axis Coordinates::to_axis() const {
  std::vector<double> centres = values;
  while (is_longitude && centres.size() > 2 &&
         centres.back() - centres.front() > full_circle - (centres[1] - centres[0]) / 2) {
    centres.pop_back();
  }
  Axis axis = Axis::centred_on(centres);
  if (!is_longitude && (!axis.nodes.empty() || axis.cells == 1)) {
    if (std::vector<double> nodes = nodes_from_bounds(*this); !nodes.empty())
      axis = Axis::through(std::move(nodes));
  }
  axis.scale = scale;
  axis.placed_by_file = true;
  axis.is_length = kind != Kind::pressure && kind != Kind::other;
  const std::string positive = variable.text("positive");
  const bool is_depth =
      matches(variable.name() + variable.text("standard_name"), "depth.*") && centres.front() >= 0;
  axis.points_down =
      positive.empty() ? kind == Kind::pressure || is_depth : matches(positive, "down");
  for (const char* name : {"units", "standard_name", "long_name", "positive"}) {
    if (!variable.text(name).empty()) axis.attributes[name] = variable.text(name);
  }
  for (double& centre : centres) centre *= scale;
  axis.stored = {.cells = axis.cells, .descending = descending, .centres = std::move(centres)};
  return axis;
}

}  // namespace footpoint
