#include "velocity/device_velocity.hpp"

#include <algorithm>

namespace footpoint {
namespace {

/// Rounded steady velocity is written again this often, so that its rounding averages out.
constexpr std::int64_t passes_per_steady_write = 32;

/// Covers the last digits in which the device's functions differ from the host's.
constexpr double bound_slack = 1.001;

double reciprocal_or_zero(double value) { return std::isnormal(value) ? 1 / value : 0; }

}  // namespace

DeviceVelocity::DeviceVelocity(const Domain& domain, const VelocityModel& model, const Deck& deck,
                               const Solids& solids, bool dithered)
    : domain_(domain),
      model_(model),
      dithered_(dithered),
      measured_(deck.corrects_mass()),
      formulas_(domain, {model.component(0).expression, model.component(1).expression,
                         model.component(2).expression}),
      storage_(domain, model.stored_components()),
      divergence_(domain, deck.has_density() ? 1 : 0),
      source_{.solids = solids},
      sums_(domain),
      character_{.divergence_field = divergence_.fields()} {
  domain.backend.allocate_velocity(domain.layout, domain.grid().dimensions);
  int stored = 0;
  for (int axis = 0; axis < domain.grid().dimensions; ++axis) {
    if (model.component(axis).stored) source_.stored[axis] = storage_.fields().slice(stored++);
  }
}

void DeviceVelocity::update(const Request& request, const FaultSink& faults) {
  std::int64_t write = request.pass;
  if (model_.steady()) write = dithered_ ? request.pass / passes_per_steady_write : 0;
  if (write == last_write_) return;
  const bool changed = !std::exchange(last_write_, write) || !model_.steady();
  std::copy_n(formulas_.at(request.time).begin(), 3, source_.formulas);
  if (changed && measured_) measure(request.bound);
  if (changed && divergence_.fields().data != nullptr) {
    domain_.backend.launch(WriteDivergence{source_, domain_.block, divergence_.fields()},
                           domain_.layout.interior());
  }

  WriteVelocity kernel{source_};
  for (int axis = 0; axis < domain_.grid().dimensions; ++axis) {
    const double bound = request.bound[axis];

    kernel.gain[axis] = reciprocal_or_zero(bound * domain_.grid().spacing[axis]);
    kernel.limit[axis] =
        bound_slack * (request.allowed[axis] < bound ? request.allowed[axis] / bound : 1);
  }
  kernel.dither = Dither::for_write(write, model_.steady());
  kernel.faults = faults;
  domain_.backend.launch(kernel, domain_.layout.padded());
}

void DeviceVelocity::measure(const Vec3<double>& bound) {
  const Grid& grid = domain_.grid();
  const auto cells = static_cast<double>(grid.box().count());
  const double samples = model_.steady() ? 1 << 20 : std::clamp<double>(cells / 64, 1024, 1 << 16);
  MeasureFlow kernel{source_, domain_.block};
  kernel.stride = static_cast<int>(std::ceil(std::pow(cells / samples, 1.0 / grid.dimensions)));

  double top_speed = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    top_speed = std::max(top_speed, bound[axis] * grid.spacing[axis]);
    kernel.per_cell[axis] = grid.finest_spacing() / grid.spacing[axis];
  }
  kernel.unit = reciprocal_or_zero(top_speed);
  sums_.run(kernel, kernel.box());

  // The floor keeps the rounding in a uniform flow from counting.
  const double gradient = sums_.sum(MeasureFlow::gradient) + 1e-20 * sums_.sum(MeasureFlow::cells);
  character_.divergence =
      gradient > 0 ? std::sqrt(sums_.sum(MeasureFlow::divergence) / gradient) : 0;
  // A flow that respects a wall meets it more slowly than it changes over one cell.
  character_.crosses_walls = sums_.sum(MeasureFlow::into_walls) * sums_.sum(MeasureFlow::cells) >
                             gradient * sums_.sum(MeasureFlow::wall_cells);
  // The normal of a stepped surface is known to about 20 degrees.
  character_.crosses_solids =
      sums_.sum(MeasureFlow::into_solids) > 0.12 * sums_.sum(MeasureFlow::beside_solids);
}

}  // namespace footpoint
