#include <algorithm>
#include <format>
#include <numbers>

#include "deck/deck.hpp"
#include "deck/schema.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

bool spans_the_globe(const Axis& longitude) {
  return std::fabs(longitude.cells * longitude.step - full_circle) < 0.1 * longitude.step;
}

/// The first cell of a crop and how many there are, and by how many degrees it renames longitude.
struct Kept {
  int first;
  int count;
  double turned;
};

Kept kept_by(GridSpec::Crop crop, const Geometry& grid, int n, const std::string& origin) {
  const Axis& axis = grid.axes[n];
  const bool is_longitude = grid.spherical && n == 0;
  const bool wraps = is_longitude && spans_the_globe(axis);
  double turned = 0;
  if (is_longitude) {
    // From `low` eastwards to `high`, however either is written, and named as `low` is.
    if (crop.high < crop.low) crop.high += full_circle;
    const double east_end = axis.at(axis.cells - 0.5);
    turned = full_circle * std::ceil((crop.low - east_end) / full_circle + 1e-9);
  } else if (crop.high < crop.low) {
    std::swap(crop.low, crop.high);
  }
  const auto index = [&](double coordinate) {
    const bool past = wraps && coordinate - turned > axis.at(axis.cells - 0.5);
    return axis.index_of(coordinate - turned - (past ? full_circle : 0)) + (past ? axis.cells : 0);
  };
  const double rounding = crop.low == crop.high ? 0.5 + 1e-9 : 1e-3;
  const double first = std::max(0.0, std::ceil(index(crop.low) - rounding));
  const double last =
      std::min(std::floor(index(crop.high) + rounding), (wraps ? first : 0) + axis.cells - 1);
  if (last < first) {
    throw InputError("{}: no cell has its centre there; {} runs from {:g} to {:g}", origin,
                     axis_names[n], axis.at(0), axis.at(axis.cells - 1));
  }
  return {static_cast<int>(first), crop.low == crop.high ? 1 : static_cast<int>(last - first) + 1,
          turned};
}

Axis cropped(const Axis& axis, const Kept& kept) {
  const auto [first, count, turned] = kept;
  Axis part = axis.part(first, count);
  part.stored.first = first;
  part.lower += turned;
  for (double& node : part.nodes) node += kept.turned;
  return part;
}

void check_sphere(const Deck& deck, const Geometry& grid) {
  const Axis& latitude = grid.axes[1];
  const char* crop = "grid.crop = { y = [-75, 75] }";
  if (grid.axes[0].cells * grid.axes[0].step > full_circle + grid.axes[0].step / 2) {
    throw InputError("{}: longitude spans over 360 degrees", deck.origin("grid"));
  }
  for (int side = 0; side < 2; ++side) {
    const int row = side * (latitude.cells - 1);
    const double centre = latitude.at(row);
    const double face = latitude.at(row + side - 0.5);
    if (std::fabs(centre) > 90 - 1e-4) {
      throw InputError(
          "{}: the row at latitude {:g} has no width, and flow over a pole is not supported; leave "
          "it out with {}",
          deck.origin("grid"), centre, crop)
          .guessing({crop});
    }
    if (90 - std::fabs(face) < 0.9 * std::fabs(face - centre) &&
        grid.faces[1][side] != Face::wall) {
      throw InputError(
          "{}: the grid reaches a pole, and flow over a pole is not supported; leave the poles out "
          "with {}, or close them with grid.boundary = {{ y = \"wall\" }}",
          deck.origin("grid"), crop)
          .guessing({crop});
    }
  }
}

void make_spherical(const Deck& deck, Geometry& grid) {
  for (int n = 0; n < 2; ++n) {
    grid.axes[n].scale = deck.grid_spec.radius * std::numbers::pi / 180;
    grid.axes[n].attributes.emplace("units", n == 0 ? "degrees_east" : "degrees_north");
  }
}

/// The deck may have been read before its grid was known to be 2D.
void check_flat(const Deck& deck) {
  const auto refuse = [&](bool uses_z, const std::string& key) {
    if (uses_z) throw InputError("{}: a 2D grid has no z", deck.origin(key));
  };
  const GridSpec& spec = deck.grid_spec;
  refuse(spec.crop[2].has_value(), "grid.crop");
  refuse(deck.output.crop[2].has_value(), "output.crop");
  refuse(std::ranges::contains(deck.output.fields, "w"), "output.fields");
  refuse(spec.faces[2].has_value(), "grid.boundary");
  refuse(spec.refine[2] != 1, "grid.refine");
  refuse(deck.solid && deck.solid->expression.uses(2), "grid.solid");
  refuse(deck.velocity[0].expression.uses(2), "velocity.u");
  refuse(deck.velocity[1].expression.uses(2), "velocity.v");
  if (!deck.velocity[2].is_zero())
    throw InputError("{}: a 2D grid has no w", deck.origin("velocity.w"));
  for (const TracerSpec& tracer : deck.tracers) {
    const std::string prefix = "tracers." + tracer.name;
    refuse(tracer.initial.expression.uses(2), prefix + ".initial");
    refuse(tracer.source.expression.uses(2), prefix + ".source");
    refuse(tracer.inflow && tracer.inflow->uses(2), prefix + ".inflow");
    refuse(tracer.exact && tracer.exact->uses(2), prefix + ".exact");
    refuse(deck.grid.spherical && tracer.settling != 0, prefix + ".settling");
  }
}

void place_output(Deck& deck) {
  Box& box = deck.output.sampling.box = deck.grid.box();
  for (int n = 0; n < deck.grid.dimensions; ++n) {
    const auto& crop = deck.output.crop[n];
    if (!crop) continue;
    const Kept kept = kept_by(*crop, deck.grid, n, deck.origin("output.crop"));
    if (kept.first + kept.count > box.upper[n]) {
      throw InputError("{}: this crosses the ends of the grid; move them with grid.crop",
                       deck.origin("output.crop"));
    }
    box = box.with_range(n, kept.first, kept.first + kept.count);
  }
  for (const auto& [name, picture] : deck.output.pictures) {
    const std::string fault = picture_fault(picture, deck.grid.dimensions, [&](int n) {
      return std::array{deck.grid.centre(n, box.lower[n] - 0.5),
                        deck.grid.centre(n, box.upper[n] - 0.5)};
    });
    if (!fault.empty()) throw InputError("{}: {}", deck.origin("pictures." + name), fault);
  }
}

void check_flow(const Deck& deck, const FlowSpec& flow) {
  for (int face = 0; face < 2 * deck.grid.dimensions; ++face) {
    if (flow.faces[face / 2][face % 2].kind == FlowFace::outflow && deck.grid.cells[face / 2] < 2) {
      throw InputError("{}: an outflow needs at least 2 cells along {}", deck.origin("grid.cells"),
                       axis_names[face / 2]);
    }
  }
  if (deck.run.precision == Precision::float32 && flow.tolerance < 1e-6) {
    throw InputError("{}: under 1e-6, this needs run.precision = \"float64\"",
                     deck.origin("flow.tolerance"));
  }
}

void adapt_tracers(Deck& deck) {
  const Axis& vertical = deck.grid.axes[deck.grid.dimensions - 1];
  for (TracerSpec& tracer : deck.tracers) {
    if (vertical.points_down) tracer.settling = -tracer.settling;
    if (deck.grid.dimensions == 2) tracer.diffusivity[2] = 0;
    if (tracer.diffusivity[2] == 0 || tracer.diffusivity[2] != tracer.diffusivity[0]) continue;
    if (!vertical.is_length) {
      tracer.diffusivity[2] = 0;
      deck.notes.push_back(
          std::format("{} diffuses within each layer only, as z is not a length", tracer.name));
    } else if (deck.grid.spacing[2] < 0.05 * deck.grid.spacing[0]) {
      deck.notes.push_back(std::format(
          "{} diffuses as fast across its thin layers as along them; a list gives each axis its "
          "own diffusivity",
          tracer.name));
    }
  }
}

}  // namespace

Geometry stated_grid(const Deck& deck) {
  const GridSpec& spec = deck.grid_spec;
  Geometry grid;
  grid.dimensions = static_cast<int>(spec.cells.size());
  grid.spherical = spec.spherical.value_or(false);
  for (int n = 0; n < grid.dimensions; ++n) {
    grid.axes[n] = {spec.cells[n], spec.lower[n], (spec.upper[n] - spec.lower[n]) / spec.cells[n]};
    grid.axes[n].stored = {.length = spec.cells[n], .cells = spec.cells[n]};
  }
  return grid;
}

void place_on_grid(Deck& deck, Geometry grid) {
  const GridSpec& spec = deck.grid_spec;
  Index3 cells{1, 1, 1};
  for (int n = 0; n < grid.dimensions; ++n) {
    if (const auto& crop = spec.crop[n])
      grid.axes[n] = cropped(grid.axes[n], kept_by(*crop, grid, n, deck.origin("grid.crop")));
    std::array faces = spec.faces[n].value_or(spec.usual_faces);
    if (grid.spherical && n == 0 && !spec.faces[0] && spans_the_globe(grid.axes[0])) {
      faces = {Face::periodic, Face::periodic};
    }
    std::ranges::copy(faces, grid.faces[n]);
    cells[n] = static_cast<int>(
        std::min<std::int64_t>(std::int64_t{grid.axes[n].cells} * spec.refine[n], largest<int>));
  }
  if (const std::string fault = size_fault(cells); !fault.empty()) {
    throw InputError("{}: {}", deck.origin("grid.refine"), fault);
  }
  if (grid.spherical) {
    check_sphere(deck, grid);
    make_spherical(deck, grid);
  }
  grid.measure();
  deck.velocity_grid = std::move(grid);
  deck.grid = deck.velocity_grid.refined(spec.refine);
  if (deck.grid.dimensions == 2) check_flat(deck);
  if (deck.flow) check_flow(deck, *deck.flow);
  adapt_tracers(deck);
  place_output(deck);
}

}  // namespace footpoint
