
#include <algorithm>
#include <format>
#include <ranges>

#include "deck/schema.hpp"

namespace footpoint {
namespace {

FlowSpec& flow_of(Draft& draft) {
  return draft.deck.flow ? *draft.deck.flow : draft.deck.flow.emplace();
}

/// Calls `use(index, value)` for each of the letters that is a key of a table.
template <class Use>
void for_each_given(const Value& table, const Draft& draft, std::string_view letters,
                    const Use& use) {
  const std::vector<std::string> names = letters_for(draft, letters);
  if (!table.is_table()) table.expected(std::format("a table such as {{ {} = ... }}", names[0]));
  table.allow_only(names);
  for (const auto& [n, name] : std::views::enumerate(names)) {
    if (const auto value = table.find(name)) use(n, *value);
  }
}

Face face_of(const Draft& draft, int axis, int side) { return draft.deck.grid.faces[axis][side]; }

void read_viscosity(const Value& value, Draft& draft) {
  FlowSpec& flow = flow_of(draft);
  flow.viscosity = value.nonnegative();
  const FlowFace wall = flow.viscosity > 0 ? FlowFace::no_slip : FlowFace::free_slip;
  for (int face = 0; face < 6; ++face) {
    flow.faces[face / 2][face % 2].kind =
        face_of(draft, face / 2, face % 2) == Face::open ? FlowFace::outflow : wall;
  }
}

void read_initial(const Value& value, Draft& draft) {
  for_each_given(value, draft, component_names, [&](int axis, const Value& component) {
    flow_of(draft).initial[axis] = read_field(component, draft);
  });
}

void read_force(const Value& value, Draft& draft) {
  const auto tracers = tracer_names(draft.deck);
  for_each_given(value, draft, component_names, [&](int axis, const Value& component) {
    flow_of(draft).force[axis] = read_expression(component, draft, tracers);
  });
}

FlowFace read_wall(const Value& value, Draft& draft) {
  const auto kind =
      value.choice<FlowFace>({{"no_slip", FlowFace::no_slip}, {"free_slip", FlowFace::free_slip}});
  if (kind == FlowFace::no_slip && flow_of(draft).viscosity == 0)
    value.fail("no_slip needs a viscosity");
  return kind;
}

void read_face(const Value& value, Draft& draft, int axis, int side) {
  const Face face = face_of(draft, axis, side);
  const std::string name =
      std::format("the {} face along {}", side == 0 ? "low" : "high", axis_names[axis]);
  if (face == Face::periodic) value.fail(name + " is periodic in grid.boundary");
  FlowBoundary& boundary = flow_of(draft).faces[axis][side];
  if (!value.is_table()) {
    if (face == Face::wall && value.text() == "outflow")
      value.fail(name + " is a wall in grid.boundary");
    if (face == Face::open && value.text() != "outflow")
      value.fail(
          name +
          " is open in grid.boundary, so it takes \"outflow\" or a velocity such as { u = 1 }");
    if (face == Face::wall) boundary.kind = read_wall(value, draft);
    return;
  }
  if (face == Face::wall && flow_of(draft).viscosity == 0)
    value.fail("a moving wall needs a viscosity");
  boundary.kind = face == Face::wall ? FlowFace::no_slip : FlowFace::inflow;
  for_each_given(value, draft, component_names, [&](int n, const Value& component) {
    boundary.velocity[n] = read_expression(component, draft);
    if (face == Face::wall && n == axis && !boundary.velocity[n].is_zero())
      component.fail(
          name +
          " is a wall, which moves only along itself; for inflow, make it open in grid.boundary");
  });
}

void read_flow_boundary(const Value& value, Draft& draft) {
  if (value.is_text()) {
    const FlowFace kind = read_wall(value, draft);
    for (int face = 0; face < 6; ++face) {
      if (face_of(draft, face / 2, face % 2) == Face::wall)
        flow_of(draft).faces[face / 2][face % 2].kind = kind;
    }
    return;
  }
  for_each_given(value, draft, axis_names, [&](int axis, const Value& both) {
    const std::array sides = both.ends("boundary");
    for (int side = 0; side < 2; ++side) read_face(sides[side], draft, axis, side);
  });
}

void read_tolerance(const Value& value, Draft& draft) {
  const double tolerance = flow_of(draft).tolerance = value.positive();
  if (tolerance > 0.01) value.expected("at most 0.01");
}

void check_flow(const Value& section, Draft& draft) {
  const Deck& deck = draft.deck;
  if (deck.time.direction() < 0) section.fail("a flow cannot be solved backwards in time");
  if (deck.grid_spec.spherical.value_or(false))
    section.fail("a flow is solved on a cartesian grid only");
  if (deck.refinement().any())
    section.fail("a flow is solved on the tracers' own cells, so leave out grid.refine");
  for (const TracerSpec& tracer : deck.tracers) {
    if (std::ranges::contains(FlowSpec::quantities, tracer.name))
      section.fail(
          std::format("snapshots of a flow keep the name '{}'; rename that tracer", tracer.name));
  }
}

}  // namespace

Section flow_section() {
  return {"flow",
          {{"viscosity", "0", "Kinematic, in length² per unit time", read_viscosity},
           {"initial", optional,
            "The velocity at the start, as fields: `{ u = ..., v = ..., w = ... }`; 0 if left out",
            read_initial},
           {"force", optional, "Per unit mass, likewise: expressions that may name tracers",
            read_force},
           {"boundary", optional,
            "`no_slip` or `free_slip` for all walls; or a table that gives axes one or `[low, "
            "high]` of these, `outflow` and a velocity such as `{ u = 1 }`",
            read_flow_boundary},
           {"tolerance", "1e-5",
            "The largest divergence, times the cell size, over the largest speed", read_tolerance},
           {"max_iterations", "500",
            "Of one solve for the pressure; the run stops if they do not suffice",
            [](const Value& v, Draft& d) {
              flow_of(d).max_iterations = static_cast<int>(v.integer(1, 100'000));
            }}},
          check_flow};
}

}  // namespace footpoint
