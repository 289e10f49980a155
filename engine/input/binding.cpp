#include "input/binding.hpp"

#include <format>
#include <set>

#include "input/discovery.hpp"
#include "input/file_grid.hpp"
#include "input/input_field.hpp"
#include "input/series.hpp"
#include "input/units.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

FileVariable& first_component(Deck& deck) {
  for (int axis = 0; axis < 2; ++axis) {
    if (auto& source = deck.velocity[axis].stored) return *source;
  }
  return deck.velocity[2].stored.value();
}

Catalogue catalogue_of(const Deck& deck, const FileVariable& source, const Index3& cells) {
  return at_origin(source.origin, [&] { return Catalogue(source, cells, deck.series.time_units); });
}

bool is_sought(const Deck& deck, int axis) {
  return !deck.origins.contains(std::format("velocity.{}", component_names[axis]));
}

/// Whether the first component's file leaves room for a w of its own.
bool has_room_for_w(Deck& deck, const FileVariable& w) {
  FileVariable& first = first_component(deck);
  const NetcdfFile file(first.records.at(deck.land_record).file);
  const VariableShape shape(file.variable(first.variable), first, stated_cells(deck.grid_spec));
  const bool lacks_third =
      w.variable == first.variable && shape.length(VariableShape::component) < 3;
  return shape.length(2) > 1 && !lacks_third;
}

void find_components(Deck& deck) {
  for (FieldSpec& component : deck.velocity) {
    if (!component.stored) continue;
    FileVariable& source = *component.stored;
    if (source.variable.starts_with('/')) source.variable.erase(0, 1);
    source.spare_units = deck.series.shared.units;
    source.leads_with_time =
        !deck.series.time_units.empty() &&
        at_origin(source.origin, [&] { return expand_patterns(source).size(); }) == 1;
  }
  discover_components(deck.velocity);
  for (int axis = 0; axis < 3; ++axis) {
    std::optional<FileVariable>& source = deck.velocity[axis].stored;
    if (!source || !source->variable.empty()) continue;
    if (axis < 2 || !is_sought(deck, axis)) {
      throw InputError(
          "{0}: no variable has a standard or usual name for {1}; name it with velocity.{1} = "
          "{{ variable = \"NAME\" }}, or set velocity.{1} = 0. {2}",
          source->origin, component_names[axis], list_fields(*source));
    }
    source.reset();
  }
  if (!deck.velocity_is_stored()) {
    throw InputError("{}: no component is read from this file; leave it out, or name one",
                     deck.origin("velocity.file"));
  }
}

/// Opens every file that the run needs, and notes what the components are.
void check_components(Deck& deck) {
  std::vector<std::string> found;
  std::set<bool> unitless;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& source = deck.velocity[axis].stored;
    if (!source) continue;
    std::optional<InputField> field;
    for (const int record : needed_records(deck)) {
      const std::filesystem::path& file = source->records[record].file;
      if (!field || field->path() != file)
        unitless.insert(is_unitless(field.emplace(deck, *source, file).units()));
    }
    const InputField& last = field.value();
    found.push_back(std::format("{} is '{}'{}{}{}{}", component_names[axis], source->variable,
                                source->component ? std::format("[{}]", *source->component) : "",
                                is_unitless(last.units()) ? "" : " in " + last.units(),
                                last.staggered() ? " on faces" : "",
                                last.assumes_upward() ? ", taken as positive upwards" : ""));
  }
  if (unitless.size() > 1) {
    throw InputError(
        "{}: only some of the velocity has units; give the rest theirs with velocity.units",
        deck.origin("velocity"));
  }
  const Catalogue times = catalogue_of(deck, first_component(deck), stated_cells(deck.grid_spec));
  if (!deck.timeline.steady() && !times.in_seconds && !*unitless.begin() &&
      deck.series.time_units.empty()) {
    throw InputError(
        "{}: the velocity has units, but its times have none; give them with velocity.time_units = "
        "\"seconds\"",
        deck.origin("velocity"))
        .guessing({"velocity.time_units=seconds"});
  }
  const bool in_seconds = !*unitless.begin() || (!deck.timeline.steady() && times.in_seconds);
  if (in_seconds && deck.timeline.calendar.empty()) deck.timeline.units = std::string("s");
  deck.notes.push_back(std::format("velocity: {}", joined(found, "; ")));
  if (deck.layered())
    deck.notes.emplace_back(
        "there is no w, so transport is layered: nothing is carried from one layer to another");
}

/// A field takes the files of the velocity if it names none, and then its frame too. An initial
/// value may instead come from the record at the start of the run.
void bind_field(Deck& deck, FieldSpec& field, bool is_initial) {
  if (!field.stored) return;
  FileVariable& source = *field.stored;
  if (source.variable.starts_with('/')) source.variable.erase(0, 1);
  const FileVariable* velocity = deck.velocity_is_stored() ? &first_component(deck) : nullptr;
  std::optional<std::int64_t> frame = source.frame;
  if (source.patterns.empty() && velocity != nullptr) {
    source.patterns =
        deck.series.shared.patterns.empty() ? velocity->patterns : deck.series.shared.patterns;
    source.leads_with_time = velocity->leads_with_time;
    if (!frame) frame = velocity->frame;
  }
  const Catalogue own = catalogue_of(deck, source, stored_cells(deck));
  // A series often repeats its mask in every file.
  const bool timeless =
      own.entries.size() == 1 || (source.is_mask && own.entries[1].record.index == 0);
  if (timeless && !source.frame) frame = 0;
  if (!frame && is_initial && velocity != nullptr && !deck.timeline.steady()) {
    const Catalogue master = catalogue_of(deck, *velocity, stated_cells(deck.grid_spec));
    for (std::size_t n = 0; n < own.entries.size(); ++n) {
      const double time = own.time_in(master, own.entries[n]) - master.entries.front().time;
      if (std::fabs(time - deck.time.start) <= deck.timeline.tolerance()) frame = n;
    }
  }
  at_origin(source.origin, [&] {
    if (!frame) throw InputError("{}; choose one record with frame = N", own.layout);
    source.records = {own.frame(*frame).record};
  });
  const InputField matched(deck, source, source.records[0].file);
}

void bind_velocity(Deck& deck, bool whole_series) {
  find_components(deck);
  const Index3 cells = stated_cells(deck.grid_spec);
  FileVariable& first = first_component(deck);
  const Catalogue master = catalogue_of(deck, first, cells);
  at_origin(first.origin, [&] { make_timeline(deck, master, first.frame); });
  const Timeline& timeline = deck.timeline;
  if (whole_series && !timeline.steady())
    deck.time.duration = deck.time.end = timeline.times.back();
  check_coverage(deck, master);
  if (!timeline.steady()) {
    deck.land_record = deck.span_from(0).records[0];
    deck.notes.push_back(
        std::format("time: {} records, from {} to {}, which is t = 0 to {:.9g}",
                    timeline.times.size(), master.describe(master.entries.front().time),
                    master.describe(master.entries.back().time), timeline.times.back()));
  }
  for (int axis = 0; axis < 3; ++axis) {
    std::optional<FileVariable>& source = deck.velocity[axis].stored;
    if (axis == 2 && source && &*source != &first && is_sought(deck, 2) &&
        !has_room_for_w(deck, *source))
      source.reset();
    if (!source) continue;
    const Catalogue own = &*source == &first ? master : catalogue_of(deck, *source, cells);
    at_origin(source->origin, [&] {
      if (!source->frame && timeline.steady() && own.entries.size() > 1) {
        throw InputError("{}, but the first component is steady; choose one record with frame = N",
                         own.layout);
      }
      if (source->frame || timeline.steady()) {
        source->records.assign(std::max<std::size_t>(1, timeline.times.size()),
                               own.frame(source->frame.value_or(0)).record);
      } else {
        source->records = records_at_times(deck, master, own);
      }
    });
  }
}

}  // namespace

void bind_files(Deck& deck, bool whole_series) {
  if (deck.velocity_is_stored() || !deck.series.shared.patterns.empty()) {
    bind_velocity(deck, whole_series);
    place_on_grid(deck, grid_of_files(deck));
    check_components(deck);
  }
  if (deck.solid) bind_field(deck, *deck.solid, false);
  for (int axis = 0; deck.flow && axis < 3; ++axis)
    bind_field(deck, deck.flow->initial[axis], true);
  for (TracerSpec& tracer : deck.tracers) {
    bind_field(deck, tracer.initial, true);
    bind_field(deck, tracer.source, false);
  }
}

}  // namespace footpoint
