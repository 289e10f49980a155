#include "deck/deck.hpp"

#include <algorithm>
#include <ranges>

#include "support/text.hpp"

namespace footpoint {
Box Sampling::within(const Box& cells) const {
  Box samples;
  for (int axis = 0; axis < 3; ++axis) {
    const auto count_below = [&](int index) {
      return (clamped(index, box.lower[axis], box.upper[axis]) - box.lower[axis] + stride[axis] -
              1) /
             stride[axis];
    };
    samples =
        samples.with_range(axis, count_below(cells.lower[axis]), count_below(cells.upper[axis]));
  }
  return samples;
}

bool FlowSpec::is_driven_unsteadily() const {
  const auto varies = [](const std::array<Expression, 3>& vector) {
    return std::ranges::any_of(vector,
                               [](const Expression& part) { return part.uses(time_variable); });
  };
  return varies(force) || std::ranges::any_of(faces, [&](const auto& sides) {
           return varies(sides[0].velocity) || varies(sides[1].velocity);
         });
}

bool FlowSpec::is_driven_by_tracers() const {
  return std::ranges::any_of(force, [](const Expression& part) {
    return std::ranges::contains(part.code(), Op::tracer, &Instruction::op);
  });
}

std::vector<std::string> tracer_names(const Deck& deck) {
  return deck.tracers | std::views::transform(&TracerSpec::name) | std::ranges::to<std::vector>();
}

std::vector<std::string> stored_fields(const Deck& deck) {
  std::vector<std::string> paths;
  paths.reserve(deck.tracers.size());
  for (const TracerSpec& tracer : deck.tracers) paths.push_back("tracers/" + tracer.name);
  if (!deck.flow) return paths;
  for (const char* kind : {"faces", "previous"}) {
    for (const char component : component_names.substr(0, deck.grid.dimensions))
      paths.push_back(std::string("flow/") + kind + '_' + component);
  }
  paths.insert(paths.end(), {"flow/pressure", "flow/pressure_change"});
  return paths;
}

bool Deck::corrects_mass() const {
  return std::ranges::any_of(
      tracers, [](const TracerSpec& tracer) { return tracer.conserve != Conserve::never; });
}

std::string Deck::origin(const std::string& key) const {
  for (std::string known = key;; known.erase(known.rfind('.'))) {
    if (origins.contains(known)) return origins.at(known);
    if (!known.contains('.')) return key;
  }
}

bool Deck::has_density() const {
  return std::ranges::any_of(tracers, [](const TracerSpec& tracer) { return tracer.density; });
}

std::vector<FileVariable> file_variables(const Deck& deck) {
  std::vector<FileVariable> variables;
  const auto add = [&](const FieldSpec& field) {
    if (field.stored) variables.push_back(*field.stored);
  };
  if (deck.solid) add(*deck.solid);
  for (const FieldSpec& component : deck.flow ? deck.flow->initial : deck.velocity) add(component);
  for (const TracerSpec& tracer : deck.tracers) {
    add(tracer.initial);
    add(tracer.source);
  }
  return variables;
}

}  // namespace footpoint
