
#include <algorithm>
#include <format>

#include "deck/schema.hpp"

namespace footpoint {
namespace {

std::vector<std::string> read_patterns(const Value& value) {
  std::vector<std::string> patterns;
  for (const Value& item : value.list_or_copies(1)) {
    patterns.push_back(item.nonempty_text());
  }
  if (patterns.empty()) value.fail("this must not be empty");
  return patterns;
}

std::vector<std::string> read_dimensions(const Value& value) {
  std::vector<std::string> roles;
  for (const Value& item : value.list()) {
    if (!item.is_text()) {
      roles.push_back(std::to_string(item.integer(0)));
      continue;
    }
    const auto role = item.choice<std::string>(
        {{"x", "x"}, {"y", "y"}, {"z", "z"}, {"time", "time"}, {"component", "component"}});
    if (std::ranges::contains(roles, role)) value.fail(std::format("'{}' is named twice", role));
    roles.push_back(role);
  }
  return roles;
}

template <int Axis>
void read_component(const Value& value, Draft& draft) {
  FileVariable usual = draft.deck.series.shared;
  usual.velocity_axis = Axis;
  usual.units.clear();
  FieldSpec& component = draft.deck.velocity[Axis];
  component = read_field(value, draft, usual);
  if (Axis == 2 && draft.dimensions == 2 && !component.is_zero()) value.fail("a 2D grid has no w");
}

void check_velocity(const Value& section, Draft& draft) {
  Deck& deck = draft.deck;
  const FileVariable& shared = deck.series.shared;
  if (shared.patterns.empty() && !section.find("u") && !section.find("v") && !section.find("w")) {
    section.fail("give a file, or at least one of u, v and w");
  }
  if (deck.timeline.period > 0 && deck.timeline.extension != Extension::loop) {
    section.at("period").fail("this needs extend = \"loop\"");
  }
  for (int axis = 0; axis < (draft.dimensions == 2 ? 2 : 3); ++axis) {
    const std::string name(1, component_names[axis]);
    if (section.find(name)) continue;
    if (!shared.patterns.empty()) {
      FileVariable& sought = deck.velocity[axis].stored.emplace(shared);
      sought.velocity_axis = axis;
      sought.units.clear();
    } else if (axis < 2 || !deck.velocity_is_stored()) {
      deck.notes.push_back(std::format("velocity.{} is not given, so it is 0", name));
    }
  }
}

}  // namespace

Expression read_expression(const Value& value, const Draft& draft,
                           std::vector<std::string> tracers) {
  return value.expression(draft.dimensions == 2 ? "xyt" : "xyzt", std::move(tracers));
}

FieldSpec read_field(const Value& value, const Draft& draft, FileVariable usual) {
  if (!value.is_table()) return {read_expression(value, draft), {}};
  const bool is_velocity = usual.velocity_axis >= 0;
  std::vector<std::string> keys{"variable", "file", "frame", "component", "dimensions", "missing"};
  if (is_velocity) keys.insert(keys.end(), {"units", "stagger"});
  if (usual.velocity_axis == 2) keys.emplace_back("positive");
  value.allow_only(keys);

  FileVariable source = std::move(usual);
  source.directory = draft.directory;
  source.origin = value.origin();
  const bool needs_file = is_velocity ? source.patterns.empty() : !draft.names_velocity_file;
  if (needs_file || value.find("file")) source.patterns = read_patterns(value.at("file"));
  if (!is_velocity || value.find("variable"))
    source.variable = value.at("variable").nonempty_text();
  if (const auto own = value.find("frame")) source.frame = own->integer(0);
  if (const auto own = value.find("component")) source.component = own->integer(0);
  if (const auto own = value.find("dimensions")) source.dimensions = read_dimensions(*own);
  if (const auto own = value.find("missing")) source.missing = own->real();
  if (const auto own = value.find("units")) source.units = own->nonempty_text();
  if (const auto own = value.find("stagger"))
    source.stagger = own->choice<int>({{"low", -1}, {"none", 0}, {"high", 1}});
  if (const auto own = value.find("positive"))
    source.points_down = own->choice<bool>({{"up", false}, {"down", true}});
  return {Expression(), source};
}

Section velocity_section() {
  return {
      "velocity",
      {{"file", optional,
        "NetCDF or HDF5 files, for fields that name none: a path, a glob or a list",
        [](const Value& v, Draft& d) {
          d.deck.series.shared = {
              .directory = d.directory, .patterns = read_patterns(v), .origin = v.origin()};
        }},
       {"frame", optional, "The record to hold steady, from 0",
        [](const Value& v, Draft& d) { d.deck.series.shared.frame = v.integer(0); }},
       {"dimensions", optional,
        "The role of each dimension, where the file does not say: `[\"time\", \"z\", \"y\", "
        "\"x\"]`",
        [](const Value& v, Draft& d) { d.deck.series.shared.dimensions = read_dimensions(v); }},
       {"units", optional, "Of components whose file gives none that are known",
        [](const Value& v, Draft& d) { d.deck.series.shared.units = v.nonempty_text(); }},
       {"time_units", optional,
        "Likewise of time; marks the leading unidentified dimension as time",
        [](const Value& v, Draft& d) { d.deck.series.time_units = v.nonempty_text(); }},
       {"extend", optional, "`loop` or `hold`, to run beyond the records",
        [](const Value& v, Draft& d) {
          d.deck.timeline.extension =
              v.choice<Extension>({{"loop", Extension::loop}, {"hold", Extension::hold}});
        }},
       {"period", optional,
        "Of the loop; if left out, one usual interval more than the records span",
        [](const Value& v, Draft& d) { d.deck.timeline.period = v.positive(); }},
       {"max_gap", optional, "The longest time between records; if left out, 1.8 times the median",
        [](const Value& v, Draft& d) { d.deck.series.longest_gap = v.positive(); }},
       {"u", optional, "The x component, a field. If left out it is sought in `file`, or else 0",
        read_component<0>},
       {"v", optional, "The y component", read_component<1>},
       {"w", optional, "The z component", read_component<2>}},
      check_velocity};
}

}  // namespace footpoint
