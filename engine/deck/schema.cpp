#include "deck/schema.hpp"

#include <algorithm>
#include <format>

namespace footpoint {
namespace {

constexpr std::size_t most_tracers = 4096;

void read_end(const Value& value, Draft& draft) {
  TimeSpec& time = draft.deck.time;
  time.end = value.real();
  time.duration = std::fabs(time.end - time.start);
  if (!std::isnormal(time.duration))
    value.expected(std::format("a time other than the start, {}", time.start));
}

void read_conserve(const Value& value, Draft& draft) {
  if (value.is_boolean()) {
    draft.tracer().conserve = value.boolean() ? Conserve::always : Conserve::never;
  } else if (value.text() != "auto") {
    value.expected("true or false without quotes, or \"auto\"");
  }
}

void read_inflow(const Value& value, Draft& draft) {
  if (value.is_word("edge")) return draft.tracer().inflow.reset();
  draft.tracer().inflow = read_expression(value, draft);
}

void read_diffusivity(const Value& value, Draft& draft) {
  const std::vector<Value> items = value.list_or_copies(3);
  if (items.size() != 3 && (items.size() != 2 || draft.dimensions == 3)) {
    value.fail("expected one number, or one for each axis");
  }
  for (std::size_t axis = 0; axis < items.size(); ++axis) {
    draft.tracer().diffusivity[static_cast<int>(axis)] = items[axis].nonnegative();
  }
}

/// A tracer's name becomes a netCDF variable, an XDMF path and a CSV heading.
void begin_tracer(const Value& value, const std::string& name, Draft& draft) {
  constexpr std::size_t longest_name = 200;
  const auto usable = [](unsigned char c) { return c >= ' ' && c != 127 && c != '/' && c != ':'; };
  const auto first = static_cast<unsigned char>(name.empty() ? ' ' : name.front());
  if ((std::isalnum(first) == 0 && first != '_' && first < 128) || name.back() == ' ' ||
      name.size() > longest_name || !std::ranges::all_of(name, usable)) {
    value.fail(
        std::format("a tracer's name starts with a letter, digit or _, has at most {} bytes "
                    "and holds no / or :",
                    longest_name));
  }
  for (const char* taken :
       {"x", "y", "z", "time", "u", "v", "w", "ftle_forward", "ftle_backward"}) {
    if (name == taken) value.fail(std::format("snapshots keep the name '{}' for themselves", name));
  }
  if (draft.deck.tracers.size() == most_tracers) {
    value.fail(std::format("the limit is {} tracers", most_tracers));
  }
  draft.deck.tracers.emplace_back().name = name;
}

Section time_section() {
  return {"time",
          {{"start", "0", "The time at which the run starts",
            [](const Value& v, Draft& d) { d.deck.time.start = v.real(); }},
           {"end", required, "The time at which it ends; before `start`, time runs backwards",
            read_end},
           {"cfl", "4",
            "The largest move along any axis in a step, in cells; 1.5 if left out with `[flow]`",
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

Section tracers_section() {
  return {
      "tracers",
      {{"initial", "0", "The field at the start",
        [](const Value& v, Draft& d) { d.tracer().initial = read_field(v, d); }},
       {"inflow", "0",
        "The value that enters through open faces: an expression, or `edge` for the nearest cell's",
        read_inflow},
       {"source", "0", "Added per unit time, a field",
        [](const Value& v, Draft& d) { d.tracer().source = read_field(v, d); }},
       {"decay", "0", "The rate of exponential loss",
        [](const Value& v, Draft& d) { d.tracer().decay = v.nonnegative(); }},
       {"diffusivity", "0", "In length² per unit time; a list gives each axis", read_diffusivity},
       {"settling", "0", "The speed of sinking along z, or along y in 2D; negative to rise",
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
            [](const Value& v, Draft& d) { d.deck.run.max_minutes = v.positive(); }},
           {"overlap", "true", "Work on the inside of a block while its halos travel",
            [](const Value& v, Draft& d) { d.deck.run.overlap = v.boolean(); }},
           {"gpu_aware_mpi", "false", "Hand MPI device memory, in place of copies on the host",
            [](const Value& v, Draft& d) { d.deck.run.gpu_aware_mpi = v.boolean(); }}}};
}

void read_fields(const Value& value, Draft& draft) {
  std::vector<std::pair<std::string, std::string>> known{{"u", "u"}, {"v", "v"}, {"w", "w"}};
  for (const TracerSpec& tracer : draft.deck.tracers) known.emplace_back(tracer.name, tracer.name);
  for (const auto& [name, horizon] : draft.deck.output.lyapunov_exponents)
    known.emplace_back(name, name);
  for (std::size_t n = 0; draft.deck.flow && n < FlowSpec::quantities.size(); ++n)
    known.emplace_back(FlowSpec::quantities[n], FlowSpec::quantities[n]);
  std::vector<std::string>& fields = draft.deck.output.fields;
  for (const Value& item : value.list()) {
    const std::string name = item.choice(known);
    if (!std::ranges::contains(fields, name)) fields.push_back(name);
  }
}

void complete_fields(const Value& section, Draft& draft) {
  std::vector<std::string>& fields = draft.deck.output.fields;
  for (const TracerSpec& tracer : draft.deck.tracers) {
    if (!section.find("fields")) fields.push_back(tracer.name);
  }
  for (const std::string& component : letters_for(draft, component_names)) {
    if (draft.deck.flow && !section.find("fields")) fields.push_back(component);
  }
  for (const auto& [name, horizon] : draft.deck.output.lyapunov_exponents) {
    if (draft.deck.flow) {
      section.at(name).fail(
          "this needs a [velocity]; write u, v and w, and run a second deck on those snapshots");
    }
    if (!std::ranges::contains(fields, name)) fields.push_back(name);
  }
  if (fields.empty()) section.at("fields").fail("this must not be empty");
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
           {"fields", optional,
            "What to write, of the tracers, `u`, `v`, `w` and the [quantities of a "
            "flow](flow.md#results). If left out: all tracers, and the velocity of a `[flow]`",
            read_fields},
           {"crop", optional, "Write only a part or a slice, given as in `grid.crop`",
            [](const Value& v, Draft& d) { d.deck.output.crop = read_crop(v, d); }},
           {"stride", "1", "Write one cell in so many along each axis; a list gives each",
            [](const Value& v, Draft& d) {
              d.deck.output.sampling.stride = read_factors(v, 3, 1 << 24);
            }},
           {"compression", "0", "The deflate level of snapshots, up to 9",
            [](const Value& v, Draft& d) {
              d.deck.output.compression = static_cast<int>(v.integer(0, 9));
            }},
           {"history_steps", "50", "Steps between rows of history.csv; each snapshot has a row too",
            [](const Value& v, Draft& d) { d.deck.output.history_steps = v.integer(1); }}},
          complete_fields,
          nullptr,
          true};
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
      grid_section(),     time_section(),      velocity_section(), tracers_section(),
      flow_section(),     scheme_section(),    run_section(),      output_section(),
      pictures_section(), checkpoint_section()};
  return sections;
}

std::string deck_reference() {
  std::string table = "| Key | Default | Meaning |\n|---|---|---|\n";
  for (const Section& section : schema()) {
    for (const Key& key : section.keys) {
      const std::string_view fallback = key.fallback;
      const bool is_value = fallback != required && fallback != optional;
      table += std::format("| `{}.{}{}` | {} | {} |\n", section.name,
                           section.begin_named != nullptr ? "NAME." : "", key.name,
                           is_value ? std::format("`{}`", fallback) : fallback, key.meaning);
    }
  }
  return table;
}

}  // namespace footpoint
