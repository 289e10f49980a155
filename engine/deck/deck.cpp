#include "deck/deck.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace footpoint {
namespace {

/// Files are told apart by name, so that a deck may move together with its inputs.
bool same_field(const FieldSpec& a, const FieldSpec& b) {
  if (!a.stored || !b.stored) return !a.stored && !b.stored && a.expression == b.expression;
  return a.stored->file.filename() == b.stored->file.filename() &&
         a.stored->variable == b.stored->variable && a.stored->frame == b.stored->frame;
}

}  // namespace

bool Deck::corrects_mass() const {
  return std::any_of(tracers.begin(), tracers.end(),
                     [](const TracerSpec& tracer) { return tracer.conserve != Conserve::never; });
}

bool Deck::has_density() const {
  return std::any_of(tracers.begin(), tracers.end(),
                     [](const TracerSpec& tracer) { return tracer.density; });
}

std::vector<std::string> physical_differences(const Deck& a, const Deck& b) {
  std::vector<std::string> keys;
  const auto expect = [&](bool same, const std::string& key) {
    if (!same) keys.push_back(key);
  };
  expect(a.grid.dimensions == b.grid.dimensions && a.grid.cells == b.grid.cells, "grid.cells");
  expect(a.grid.lower == b.grid.lower, "grid.lower");
  expect(a.grid.spacing == b.grid.spacing || a.grid.cells != b.grid.cells, "grid.upper");
  expect(std::memcmp(a.grid.faces, b.grid.faces, sizeof(a.grid.faces)) == 0, "grid.boundary");
  expect(a.solid && b.solid ? same_field(*a.solid, *b.solid) : !a.solid && !b.solid, "grid.solid");
  expect(a.time.start == b.time.start, "time.start");
  expect(a.time.direction() == b.time.direction(), "the direction of time");
  expect(a.time.cfl == b.time.cfl, "time.cfl");
  expect(a.time.dt == b.time.dt, "time.dt");
  for (int axis = 0; axis < 3; ++axis) {
    expect(same_field(a.velocity[axis], b.velocity[axis]),
           std::string("velocity.") + component_names[axis]);
  }
  expect(a.scheme.points == b.scheme.points, "scheme.interpolation");
  expect(a.scheme.stages == b.scheme.stages, "scheme.trajectory");
  expect(a.scheme.limiter == b.scheme.limiter, "scheme.limiter");
  expect(a.output.lyapunov_exponents == b.output.lyapunov_exponents,
         "output.ftle_forward or ftle_backward");
  expect(a.run.precision == b.run.precision, "run.precision");
  const bool same_tracers =
      std::equal(a.tracers.begin(), a.tracers.end(), b.tracers.begin(), b.tracers.end(),
                 [](const auto& one, const auto& other) { return one.name == other.name; });
  expect(same_tracers, "the names or order of [tracers]");
  for (std::size_t n = 0; same_tracers && n < a.tracers.size(); ++n) {
    const TracerSpec& one = a.tracers[n];
    const TracerSpec& other = b.tracers[n];
    const std::string prefix = "tracers." + one.name;
    expect(same_field(one.initial, other.initial), prefix + ".initial");
    expect(one.inflow == other.inflow, prefix + ".inflow");
    expect(one.source == other.source, prefix + ".source");
    expect(one.decay == other.decay, prefix + ".decay");
    expect(one.diffusivity == other.diffusivity, prefix + ".diffusivity");
    expect(one.settling == other.settling, prefix + ".settling");
    expect(one.density == other.density, prefix + ".density");
    expect(one.conserve == other.conserve, prefix + ".conserve");
  }
  return keys;
}

std::vector<FileVariable> file_variables(const Deck& deck) {
  std::vector<FileVariable> variables;
  const auto add = [&](const FieldSpec& field) {
    if (field.stored) variables.push_back(*field.stored);
  };
  if (deck.solid) add(*deck.solid);
  for (const FieldSpec& component : deck.velocity) add(component);
  for (const TracerSpec& tracer : deck.tracers) add(tracer.initial);
  return variables;
}

}  // namespace footpoint
