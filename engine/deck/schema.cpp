#include "deck/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "numerics/fault.hpp"

namespace footpoint {
namespace {

constexpr std::int64_t most_cells_per_axis = 1 << 24;
constexpr double most_cells = 1ULL << FaultSink::cell_bits;
constexpr std::size_t most_tracers = 4096;

std::vector<Value> per_axis(const Value& value, const Grid& grid) {
  std::vector<Value> items = value.list();
  if (static_cast<int>(items.size()) != grid.dimensions) {
    value.fail(
        fmt::format("expected {} numbers, as in cells, not {}", grid.dimensions, items.size()));
  }
  return items;
}

void read_cells(const Value& value, Draft& draft) {
  Grid& grid = draft.deck.grid;
  const std::vector<Value> items = value.list();
  if (items.size() != 2 && items.size() != 3) {
    value.fail(fmt::format("expected 2 or 3 numbers, not {}", items.size()));
  }
  grid.dimensions = static_cast<int>(items.size());
  double total = 1;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    grid.cells[axis] = static_cast<int>(items[axis].integer(1, most_cells_per_axis));
    total *= grid.cells[axis];
  }
  if (total > most_cells) {
    value.fail(fmt::format("{:.3g} cells would need at least {} of memory; the limit is 2^{} cells",
                           total, describe_bytes(16 * total), FaultSink::cell_bits));
  }
}

void read_lower(const Value& value, Draft& draft) {
  Grid& grid = draft.deck.grid;
  const std::vector<Value> items = per_axis(value, grid);
  for (int axis = 0; axis < grid.dimensions; ++axis) grid.lower[axis] = items[axis].real();
}

void read_upper(const Value& value, Draft& draft) {
  Grid& grid = draft.deck.grid;
  const std::vector<Value> items = per_axis(value, grid);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    grid.spacing[axis] = (items[axis].real() - grid.lower[axis]) / grid.cells[axis];
    if (grid.spacing[axis] <= 0 || !std::isnormal(grid.spacing[axis])) {
      value.fail(fmt::format("upper must be greater than lower along {}", axis_names[axis]));
    }
  }
}

void read_faces(const Value& value, Face (&faces)[2]) {
  const std::vector<Value> sides = value.is_array() ? value.list() : std::vector{value, value};
  if (sides.size() != 2) value.fail("expected one boundary, or [low, high]");
  for (int side = 0; side < 2; ++side) {
    faces[side] = sides[side].choice<Face>(
        {{"periodic", Face::periodic}, {"wall", Face::wall}, {"open", Face::open}});
  }
  if ((faces[0] == Face::periodic) != (faces[1] == Face::periodic)) {
    value.fail("an axis is periodic at both ends or at neither");
  }
}

void read_boundary(const Value& value, Draft& draft) {
  Grid& grid = draft.deck.grid;
  if (value.is_array()) value.expected("one boundary, or a table such as { x = ..., y = ... }");
  std::vector<std::string> axes{"x", "y", "z"};
  axes.resize(grid.dimensions);
  if (value.is_table()) value.allow_only(axes);
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    read_faces(value.is_table() ? value.at(axes[axis]) : value, grid.faces[axis]);
  }
}

Expression read_expression(const Value& value, const Draft& draft) {
  return value.expression(draft.deck.grid.dimensions == 2 ? "xyt" : "xyzt");
}

FieldSpec read_field(const Value& value, const Draft& draft,
                     const std::optional<std::filesystem::path>& usual_file = {},
                     std::optional<std::int64_t> frame = {}) {
  if (!value.is_table()) return {read_expression(value, draft), {}};
  value.allow_only({"variable", "file", "frame"});
  if (const auto own = value.find("frame")) frame = own->integer(0);
  const std::filesystem::path file = usual_file && !value.find("file")
                                         ? *usual_file
                                         : draft.directory / value.at("file").nonempty_text();
  return {Expression(),
          FileVariable{file, value.at("variable").nonempty_text(), frame, value.origin()}};
}

void read_solid(const Value& value, Draft& draft) {
  FieldSpec& solid = draft.deck.solid.emplace(read_field(value, draft));
  if (solid.expression.uses(time_variable))
    value.fail("obstacles cannot move, so this cannot use t");
  solid.expression = combined(solid.expression, Op::greater, Expression(0));
}

void read_end(const Value& value, Draft& draft) {
  TimeSpec& time = draft.deck.time;
  time.end = value.real();
  time.duration = std::fabs(time.end - time.start);
  if (!std::isnormal(time.duration))
    value.expected(fmt::format("a time other than the start, {}", time.start));
}

void read_conserve(const Value& value, Draft& draft) {
  if (value.is_boolean()) {
    draft.tracer().conserve = value.boolean() ? Conserve::always : Conserve::never;
  } else if (value.text() != "auto") {
    value.expected("true or false without quotes, or \"auto\"");
  }
}

template <int Axis>
void read_component(const Value& value, Draft& draft) {
  FieldSpec& component = draft.deck.velocity[Axis];
  component = read_field(value, draft, draft.velocity_file, draft.velocity_frame);
  if (Axis >= draft.deck.grid.dimensions && (component.stored || !component.expression.is_zero())) {
    value.fail("a 2D grid has no w");
  }
}

void check_velocity(const Value& section, Draft& draft) {
  Deck& deck = draft.deck;
  if (draft.velocity_file && !deck.velocity[0].stored && !deck.velocity[1].stored &&
      !deck.velocity[2].stored) {
    section.at("file").fail("name what to read from this file, as in u = { variable = \"U\" }");
  }
  if (section.keys().empty()) section.fail("give at least one of u, v and w");
  for (int axis = 0; axis < deck.grid.dimensions; ++axis) {
    const std::string name(1, component_names[axis]);
    if (section.find(name)) continue;
    if (draft.velocity_file && axis < 2) section.at(name);
    deck.notes.push_back(fmt::format("velocity.{} is not given, so it is 0", name));
  }
}

/// A tracer's name becomes a netCDF variable, an XDMF path and a CSV heading.
void begin_tracer(const Value& value, const std::string& name, Draft& draft) {
  constexpr std::size_t longest_name = 200;
  const auto usable = [](unsigned char c) { return c >= ' ' && c != 127 && c != '/' && c != ':'; };
  const auto first = static_cast<unsigned char>(name.empty() ? ' ' : name.front());
  if ((std::isalnum(first) == 0 && first != '_' && first < 128) || name.back() == ' ' ||
      name.size() > longest_name || !std::all_of(name.begin(), name.end(), usable)) {
    value.fail(
        fmt::format("a tracer's name starts with a letter, digit or _, has at most {} bytes "
                    "and holds no / or :",
                    longest_name));
  }
  for (const char* taken :
       {"x", "y", "z", "time", "u", "v", "w", "ftle_forward", "ftle_backward"}) {
    if (name == taken) value.fail(fmt::format("snapshots keep the name '{}' for themselves", name));
  }
  if (draft.deck.tracers.size() == most_tracers) {
    value.fail(fmt::format("the limit is {} tracers", most_tracers));
  }
  draft.deck.tracers.emplace_back().name = name;
}

Section grid_section() {
  return {"grid",
          {{"cells", required, "Cells along x, y and z; two numbers for 2D", read_cells},
           {"lower", required, "The domain's lower corner", read_lower},
           {"upper", required, "Its upper corner", read_upper},
           {"boundary", "'open'",
            "`periodic`, `wall` or `open`; or a table that gives each axis one of these or "
            "`[low, high]`",
            read_boundary},
           {"solid", optional, "Obstacles: a field that is above 0 inside them", read_solid}}};
}

Section time_section() {
  return {"time",
          {{"start", "0", "The time at which the run starts",
            [](const Value& v, Draft& d) { d.deck.time.start = v.real(); }},
           {"end", required, "The time at which it ends; before `start`, time runs backwards",
            read_end},
           {"cfl", "4", "The largest move along any axis in a step, in cells",
            [](const Value& v, Draft& d) { d.deck.time.cfl = v.positive(); }, "dt"},
           {"dt", optional, "A fixed step, in place of `cfl`",
            [](const Value& v, Draft& d) {
              if (d.deck.time.cfl) v.fail("give either cfl or dt, not both");
              d.deck.time.dt = v.positive();
              if (v.positive() < 1e-12 * d.deck.time.duration)
                v.fail("this would take over 1e12 steps");
            },
            "cfl"}}};
}

Section velocity_section() {
  return {"velocity",
          {{"file", optional, "The NetCDF or HDF5 file of components that name none",
            [](const Value& v, Draft& d) { d.velocity_file = d.directory / v.nonempty_text(); }},
           {"frame", optional, "The record to hold steady, from 0, where the file has several",
            [](const Value& v, Draft& d) { d.velocity_frame = v.integer(0); }},
           {"u", optional, "The x component, a field; 0 if left out", read_component<0>},
           {"v", optional, "The y component", read_component<1>},
           {"w", optional, "The z component", read_component<2>}},
          check_velocity};
}

Section tracers_section() {
  return {
      "tracers",
      {{"initial", "0", "The field at the start",
        [](const Value& v, Draft& d) { d.tracer().initial = read_field(v, d); }},
       {"inflow", "0", "The value that enters through open faces, an expression",
        [](const Value& v, Draft& d) { d.tracer().inflow = read_expression(v, d); }},
       {"source", "0", "Added per unit time, an expression",
        [](const Value& v, Draft& d) { d.tracer().source = read_expression(v, d); }},
       {"decay", "0", "The rate of exponential loss",
        [](const Value& v, Draft& d) { d.tracer().decay = v.nonnegative(); }},
       {"diffusivity", "0", "In length² per unit time",
        [](const Value& v, Draft& d) { d.tracer().diffusivity = v.nonnegative(); }},
       {"settling", "0", "The speed of sinking towards lower z, or lower y in 2D; negative to rise",
        [](const Value& v, Draft& d) { d.tracer().settling = v.real(); }},
       {"density", "false", "Obey the continuity equation, where a mixing ratio keeps its value",
        [](const Value& v, Draft& d) { d.tracer().density = v.boolean(); }},
       {"conserve", "'auto'",
        "`true` to conserve mass in any flow, `false` for no correction at all", read_conserve},
       {"exact", optional, "A known solution; the error is reported at each snapshot",
        [](const Value& v, Draft& d) { d.tracer().exact = read_expression(v, d); }},
       {"units", optional, "Written to snapshots",
        [](const Value& v, Draft& d) { d.tracer().units = v.text(); }}},
      nullptr,
      begin_tracer};
}

Section scheme_section() {
  return {"scheme",
          {{"interpolation", "'cubic'", "`linear`, `cubic` or `quintic`",
            [](const Value& v, Draft& d) {
              d.deck.scheme.points = v.choice<int>({{"linear", 2}, {"cubic", 4}, {"quintic", 6}});
            }},
           {"trajectory", "'rk2'", "`rk2` or `rk4`",
            [](const Value& v, Draft& d) {
              d.deck.scheme.stages = v.choice<int>({{"rk2", 2}, {"rk4", 4}});
            }},
           {"limiter", "true", "Keep interpolation from overshooting",
            [](const Value& v, Draft& d) { d.deck.scheme.limiter = v.boolean(); }}}};
}

Section run_section() {
  return {"run",
          {{"backend", "'auto'",
            "A backend's name; `auto` is `cuda_texture` if every rank has a GPU, else `portable`",
            [](const Value& v, Draft& d) {
              d.deck.run.backend = v.nonempty_text();
              d.deck.run.backend_origin = v.origin();
            }},
           {"precision", "'float32'", "`float32` or `float64`",
            [](const Value& v, Draft& d) {
              d.deck.run.precision = v.choice<Precision>(
                  {{"float32", Precision::float32}, {"float64", Precision::float64}});
            }},
           {"max_steps", optional, "Stop with a checkpoint once this job has taken so many steps",
            [](const Value& v, Draft& d) { d.deck.run.max_steps = v.integer(0); }},
           {"max_minutes", optional, "Likewise, once it has run for so long",
            [](const Value& v, Draft& d) { d.deck.run.max_minutes = v.positive(); }}}};
}

Section output_section() {
  return {"output",
          {{"directory", "'out'", "Where results go, relative to the working directory",
            [](const Value& v, Draft& d) { d.deck.output.directory = v.nonempty_text(); }},
           {"every", optional,
            "Simulation time between snapshots; the first and last states are always written",
            [](const Value& v, Draft& d) {
              constexpr double most_snapshots = 999'998;
              d.deck.output.every = v.positive();
              if (d.deck.time.duration / v.positive() > most_snapshots) {
                v.fail("this would write a million snapshots or more");
              }
            }},
           {"ftle_forward", optional,
            "Add the Lyapunov exponent over this much time after each snapshot",
            [](const Value& v, Draft& d) {
              d.deck.output.lyapunov_exponents.emplace_back("ftle_forward", v.positive());
            }},
           {"ftle_backward", optional, "Likewise, over this much time before it",
            [](const Value& v, Draft& d) {
              d.deck.output.lyapunov_exponents.emplace_back("ftle_backward", -v.positive());
            }},
           {"history_steps", "50", "Steps between rows of history.csv; each snapshot has a row too",
            [](const Value& v, Draft& d) { d.deck.output.history_steps = v.integer(1); }}}};
}

Section checkpoint_section() {
  return {"checkpoint",
          {{"every_steps", optional, "Steps between checkpoints; one is always written at the end",
            [](const Value& v, Draft& d) { d.deck.checkpoint.every_steps = v.integer(1); }},
           {"every_minutes", "30", "Wall time between checkpoints",
            [](const Value& v, Draft& d) { d.deck.checkpoint.every_minutes = v.positive(); },
            "every_steps"}}};
}

}  // namespace

const std::vector<Section>& schema() {
  static const std::vector<Section> sections{
      grid_section(),   time_section(), velocity_section(), tracers_section(),
      scheme_section(), run_section(),  output_section(),   checkpoint_section()};
  return sections;
}

std::string deck_reference() {
  std::string table = "| Key | Default | Meaning |\n|---|---|---|\n";
  for (const Section& section : schema()) {
    for (const Key& key : section.keys) {
      const std::string_view fallback = key.fallback;
      const bool is_value = fallback != required && fallback != optional;
      table += fmt::format("| `{}.{}{}` | {} | {} |\n", section.name,
                           section.begin_named != nullptr ? "NAME." : "", key.name,
                           is_value ? fmt::format("`{}`", fallback) : fallback, key.meaning);
    }
  }
  return table;
}

}  // namespace footpoint
