
#include <algorithm>
#include <format>
#include <ranges>

#include "deck/schema.hpp"
#include "numerics/fault.hpp"

namespace footpoint {
namespace {

constexpr std::int64_t most_cells_per_axis = 1 << 24;
constexpr double most_cells = 1ULL << FaultSink::cell_bits;

/// The first such list sets the number of dimensions.
std::vector<Value> per_axis(const Value& value, Draft& draft) {
  std::vector<Value> items = value.list();
  const auto count = static_cast<int>(items.size());
  if (draft.dimensions == 0 && (count == 2 || count == 3)) draft.dimensions = count;
  if (draft.dimensions == 0) value.fail(std::format("expected 2 or 3 numbers, not {}", count));
  if (count != draft.dimensions) {
    value.fail(std::format("expected {} numbers, as in {}, not {}", draft.dimensions,
                           draft.deck.grid_spec.cells.empty() ? "lower" : "cells", count));
  }
  return items;
}

void read_cells(const Value& value, Draft& draft) {
  std::vector<int>& cells = draft.deck.grid_spec.cells;
  for (const Value& item : per_axis(value, draft)) {
    cells.push_back(static_cast<int>(item.integer(1, most_cells_per_axis)));
  }
  const std::string fault = size_fault({cells[0], cells[1], cells.size() == 3 ? cells[2] : 1});
  if (!fault.empty()) value.fail(fault);
}

void read_lower(const Value& value, Draft& draft) {
  for (const Value& item : per_axis(value, draft))
    draft.deck.grid_spec.lower.push_back(item.real());
}

void read_upper(const Value& value, Draft& draft) {
  GridSpec& spec = draft.deck.grid_spec;
  if (spec.lower.empty()) value.fail("give lower too");
  for (const Value& item : per_axis(value, draft)) {
    const std::size_t axis = spec.upper.size();
    const double length = spec.upper.emplace_back(item.real()) - spec.lower[axis];
    if (length <= 0 || !std::isnormal(length / most_cells_per_axis)) {
      value.fail(std::format("upper must be greater than lower along {}", axis_names[axis]));
    }
  }
}

std::array<Face, 2> read_faces(const Value& value) {
  const std::array sides = value.ends("boundary");
  std::array<Face, 2> faces{};
  for (int side = 0; side < 2; ++side) {
    faces[side] = sides[side].choice<Face>(
        {{"periodic", Face::periodic}, {"wall", Face::wall}, {"open", Face::open}});
  }
  if ((faces[0] == Face::periodic) != (faces[1] == Face::periodic)) {
    value.fail("an axis is periodic at both ends or at neither");
  }
  return faces;
}

void read_boundary(const Value& value, Draft& draft) {
  GridSpec& spec = draft.deck.grid_spec;
  if (value.is_array()) value.expected("one boundary, or a table such as { x = ..., y = ... }");
  const std::vector<std::string> axes = letters_for(draft, axis_names);
  value.is_table() ? value.allow_only(axes) : void(spec.usual_faces = read_faces(value));
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    const auto own = value.is_table() ? value.find(axes[axis]) : std::nullopt;
    if (own) spec.faces[axis] = read_faces(*own);
    const std::array faces = spec.faces[axis].value_or(spec.usual_faces);
    std::ranges::copy(faces, draft.deck.grid.faces[axis]);
  }
}

/// With a `sign` of -1, the field is above 0 in the fluid.
void read_mask(const Value& value, Draft& draft, int sign) {
  if (draft.deck.solid) value.fail("give either solid or fluid, not both");
  FieldSpec& solid = draft.deck.solid.emplace(read_field(value, draft));
  if (solid.expression.uses(time_variable))
    value.fail("obstacles cannot move, so this cannot use t");
  if (solid.stored) {
    solid.stored->factor = sign;
    solid.stored->is_mask = true;
  }
  solid.expression =
      combined(solid.expression, sign > 0 ? Op::greater : Op::less_equal, Expression(0));
}

void check_grid(const Value& section, Draft& draft) {
  const GridSpec& spec = draft.deck.grid_spec;
  if (!draft.names_velocity_file) section.at("cells");
  if (!draft.names_velocity_file || !spec.lower.empty())
    section.at(spec.lower.empty() ? "lower" : "upper");
}

}  // namespace

std::vector<std::string> letters_for(const Draft& draft, std::string_view letters) {
  std::vector<std::string> names;
  for (const char letter : letters.substr(0, draft.dimensions == 2 ? 2 : 3))
    names.emplace_back(1, letter);
  return names;
}

std::array<std::optional<GridSpec::Crop>, 3> read_crop(const Value& value, const Draft& draft) {
  const std::vector<std::string> axes = letters_for(draft, axis_names);
  value.allow_only(axes);
  std::array<std::optional<GridSpec::Crop>, 3> crop;
  for (const auto& [axis, name] : std::views::enumerate(axes)) {
    const auto range = value.find(name);
    if (!range) continue;
    const auto [low, high] = range->ends("number");
    crop[axis] = {low.real(), high.real()};
  }
  return crop;
}

Index3 read_factors(const Value& value, int axes_of_one_number, int most) {
  const std::vector<Value> items = value.list_or_copies(axes_of_one_number);
  if (items.size() != 2 && items.size() != 3)
    value.fail("expected one number, or one for each axis");
  Index3 factors{1, 1, 1};
  std::ranges::transform(items, factors.along,
                         [&](const Value& item) { return item.integer(1, most); });
  return factors;
}

std::string size_fault(const Index3& cells) {
  const double total = static_cast<double>(cells[0]) * cells[1] * cells[2];
  if (total > most_cells) {
    return std::format("{:.3g} cells would need at least {} of memory; the limit is 2^{} cells",
                       total, describe_bytes(16 * total), FaultSink::cell_bits);
  }
  if (std::max({cells[0], cells[1], cells[2]}) <= most_cells_per_axis) return "";
  return std::format("the limit is {} cells along an axis", most_cells_per_axis);
}

Section grid_section() {
  return {
      "grid",
      {{"cells", optional,
        "Cells along x, y and z; two numbers for 2D. Required unless the velocity is in a file",
        read_cells},
       {"lower", optional, "The domain's lower corner. Required unless that file has coordinates",
        read_lower},
       {"upper", optional, "Its upper corner", read_upper},
       {"geometry", optional, "`lonlat` if x and y are degrees, or `cartesian`, where no file says",
        [](const Value& v, Draft& d) {
          d.deck.grid_spec.spherical = v.choice<bool>({{"lonlat", true}, {"cartesian", false}});
        }},
       {"radius", "6371000", "Of the sphere, in metres",
        [](const Value& v, Draft& d) { d.deck.grid_spec.radius = v.positive(); }},
       {"boundary", "'open'",
        "`periodic`, `wall` or `open`; or a table that gives axes one of these or "
        "`[low, high]`. Global longitude wraps unless such a table has `x`",
        read_boundary},
       {"crop", optional,
        "Keep the cells centred within ranges of coordinates: `{ y = [-70, 70] }`, or the layer "
        "nearest to one: `{ z = 500 }`",
        [](const Value& v, Draft& d) { d.deck.grid_spec.crop = read_crop(v, d); }},
       {"refine", "1",
        "Tracer cells across one of the velocity along x and y; a list gives each axis",
        [](const Value& v, Draft& d) { d.deck.grid_spec.refine = read_factors(v, 2, 256); }},
       {"solid", optional, "Obstacles: a field that is above 0 inside them",
        [](const Value& v, Draft& d) { read_mask(v, d, 1); }, "fluid"},
       {"fluid", optional, "The same by its opposite: a field that is above 0 outside them",
        [](const Value& v, Draft& d) { read_mask(v, d, -1); }, "solid"}},
      check_grid,
      nullptr,
      true};
}

}  // namespace footpoint
