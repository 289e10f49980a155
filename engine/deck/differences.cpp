#include "deck/differences.hpp"

#include <algorithm>
#include <cstring>

#include "support/text.hpp"

namespace footpoint {
namespace {

/// Files are told apart by name, so that a deck may move together with its inputs.
bool same_field(const FieldSpec& a, const FieldSpec& b) {
  if (!a.stored || !b.stored) return !a.stored && !b.stored && a.expression == b.expression;
  const auto identity = [](const FileVariable& source) {
    std::vector<std::string> names;
    names.reserve(source.patterns.size());
    for (const std::filesystem::path pattern : source.patterns) names.push_back(pattern.filename());
    return std::tuple(names, source.variable, source.frame, source.component, source.dimensions,
                      source.units, source.missing, source.stagger, source.points_down,
                      source.factor);
  };
  return identity(*a.stored) == identity(*b.stored);
}

}  // namespace

std::vector<std::string> physical_differences(const Deck& a, const Deck& b) {
  std::vector<std::string> keys;
  const auto expect = [&](bool same, const std::string& key) {
    if (!same) keys.push_back(key);
  };
  const auto in_grid = [&](auto member, const char* key) {
    expect(a.grid_spec.*member == b.grid_spec.*member, key);
  };
  in_grid(&GridSpec::cells, "grid.cells");
  in_grid(&GridSpec::lower, "grid.lower");
  in_grid(&GridSpec::upper, "grid.upper");
  in_grid(&GridSpec::spherical, "grid.geometry");
  in_grid(&GridSpec::radius, "grid.radius");
  in_grid(&GridSpec::crop, "grid.crop");
  in_grid(&GridSpec::refine, "grid.refine");
  expect(std::memcmp(a.grid.faces, b.grid.faces, sizeof(a.grid.faces)) == 0, "grid.boundary");
  expect(a.series.shared.units == b.series.shared.units, "velocity.units");
  expect(a.series.time_units == b.series.time_units, "velocity.time_units");
  expect(a.timeline.extension == b.timeline.extension, "velocity.extend");
  expect(a.timeline.period == b.timeline.period, "velocity.period");
  expect(a.solid && b.solid ? same_field(*a.solid, *b.solid) : !a.solid && !b.solid, "grid.solid");
  expect(a.time.start == b.time.start, "time.start");
  expect(a.time.direction() == b.time.direction(), "the direction of time");
  expect(a.time.cfl == b.time.cfl, "time.cfl");
  expect(a.time.dt == b.time.dt, "time.dt");
  for (int axis = 0; axis < 3; ++axis) {
    expect(same_field(a.velocity[axis], b.velocity[axis]),
           std::string("velocity.") + component_names[axis]);
  }
  expect(a.flow.has_value() == b.flow.has_value(), "[flow]");
  if (a.flow && b.flow) {
    expect(a.flow->viscosity == b.flow->viscosity, "flow.viscosity");
    expect(std::ranges::equal(a.flow->initial, b.flow->initial, same_field), "flow.initial");
    expect(a.flow->force == b.flow->force, "flow.force");
    expect(a.flow->faces == b.flow->faces, "flow.boundary");
  }
  expect(a.scheme.points == b.scheme.points, "scheme.interpolation");
  expect(a.scheme.stages == b.scheme.stages, "scheme.trajectory");
  expect(a.scheme.limiter == b.scheme.limiter, "scheme.limiter");
  expect(a.output.lyapunov_exponents == b.output.lyapunov_exponents,
         "output.ftle_forward or ftle_backward");
  expect(a.output.crop == b.output.crop, "output.crop");
  expect(a.output.sampling.stride == b.output.sampling.stride, "output.stride");
  expect(a.run.precision == b.run.precision, "run.precision");
  const bool same_tracers = tracer_names(a) == tracer_names(b);
  expect(same_tracers, "the names or order of [tracers]");
  expect(a.output.fields == b.output.fields || !same_tracers, "output.fields");
  for (std::size_t n = 0; same_tracers && n < a.tracers.size(); ++n) {
    const TracerSpec& one = a.tracers[n];
    const TracerSpec& other = b.tracers[n];
    const std::string prefix = "tracers." + one.name;
    expect(same_field(one.initial, other.initial), prefix + ".initial");
    expect(one.inflow == other.inflow, prefix + ".inflow");
    expect(same_field(one.source, other.source), prefix + ".source");
    expect(one.decay == other.decay, prefix + ".decay");
    expect(one.diffusivity == other.diffusivity, prefix + ".diffusivity");
    expect(one.settling == other.settling, prefix + ".settling");
    expect(one.density == other.density, prefix + ".density");
    expect(one.conserve == other.conserve, prefix + ".conserve");
  }
  return keys;
}

}  // namespace footpoint
