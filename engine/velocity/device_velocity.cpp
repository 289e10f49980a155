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

DeviceVelocity::DeviceVelocity(const Partition& partition, const Domain& tracers,
                               const VelocityModel& model, const Deck& deck, const Solids& solids,
                               bool dithered)
    : tracers_(tracers),
      domain_(partition, tracers.ranks, tracers.backend, tracers.precision, tracers.gpu_aware_mpi),
      model_(model),
      deck_(deck),
      dithered_(dithered),
      halo_(domain_, model.stored_components()),
      land_(domain_, deck.refinement().any() && deck.has_land),
      formulas_(domain_, {deck.velocity[0].expression, deck.velocity[1].expression,
                          deck.velocity[2].expression}),
      records_(domain_, model, halo_),
      divergence_(tracers, deck.has_density() ? 1 : 0),
      source_{.solids = deck.refinement().any() ? land_.solids() : solids,
              .metrics = domain_.metrics},
      reductions_(domain_, 1),
      sums_(reductions_),
      character_{.divergence_field = divergence_.fields()} {
  domain_.backend.allocate_velocity(domain_.layout, domain_.grid().dimensions);
}

void DeviceVelocity::mark_land(const CellMarks& land) {
  if (land_.field().data == nullptr) return;
  land_.set([&](const Index3& cell) { return land[cell]; }, records_.scratch());
  land_.mark(halo_, records_.scratch());
}

const VelocitySource& DeviceVelocity::source_at(double leg_start, double time) {
  std::copy_n(formulas_.at(time).begin(), 3, source_.formulas);
  if (deck_.velocity_is_stored())
    records_.point(source_, deck_.span_from(leg_start), deck_.time.physical(time));
  return source_;
}

void DeviceVelocity::update(const Request& request, FaultSink faults) {
  const bool steady = model_.steady() && !request.given;
  std::int64_t write = request.pass;
  if (steady) write = dithered_ ? request.pass / passes_per_steady_write : 0;
  if (steady && write == last_write_) return;
  const bool changed = !std::exchange(last_write_, write) || !steady;
  source_ = request.given ? *request.given : source_at(request.leg_start, request.time);
  if (changed && deck_.corrects_mass() && !deck_.flow) measure(request.bound, steady);
  if (changed && divergence_.fields().data != nullptr) {
    domain_.backend.launch(
        WriteDivergence{source_, domain_.block, deck_.refinement(), divergence_.fields()},
        tracers_.layout.interior());
  }

  if (request.is_written) return;
  const WriteVelocity kernel = writer(request, Dither::for_write(write, steady), faults);
  domain_.backend.launch(kernel, stored_box());
  write_rim(kernel);
}

Vec3<double> DeviceVelocity::write_and_measure(const VelocitySource& given,
                                               const Vec3<double>& bound, std::int64_t pass) {
  source_ = given;
  const WriteVelocity kernel =
      writer({.bound = bound, .allowed = bound}, Dither::for_write(pass, false), {});
  ExactSums<WriteAndMeasureVelocity> sizes(reductions_);
  sizes.start({kernel}, stored_box());
  write_rim(kernel);
  reductions_.finish();
  return {sizes.largest(0), sizes.largest(1), sizes.largest(2)};
}

WriteVelocity DeviceVelocity::writer(const Request& request, const Dither& dither,
                                     FaultSink faults) const {
  WriteVelocity kernel{source_};
  for (int axis = 0; axis < domain_.grid().dimensions; ++axis) {
    const double bound = request.bound[axis];
    kernel.gain[axis] = reciprocal_or_zero(bound * tracers_.grid().spacing[axis]);
    kernel.limit[axis] =
        bound_slack * (request.allowed[axis] < bound ? request.allowed[axis] / bound : 1);
  }
  kernel.dither = dither;
  faults.block = domain_.block;
  kernel.faults = faults;
  return kernel;
}

Box DeviceVelocity::stored_box() const {
  Box stored = domain_.layout.padded();
  for (int axis = 0; source_.rim.data != nullptr && axis < 3; ++axis) {
    if (!source_.fold.takes(axis)) stored = stored.with_range(axis, 0, domain_.layout.cells[axis]);
  }
  return stored;
}

void DeviceVelocity::write_rim(WriteVelocity kernel) const {
  for (int axis = 0; axis < kernel.rim.count; ++axis) kernel.stored[axis] = kernel.rim.slice(axis);
  domain_.layout.padded().for_each_around(
      stored_box(), [&](const Box& box) { domain_.backend.launch(kernel, box); });
}

void DeviceVelocity::measure(const Vec3<double>& bound, bool steady) {
  const Geometry& grid = domain_.grid();
  const auto cells = static_cast<double>(grid.box().count());
  // A host's arrays are not in the cache, so each of their samples costs more.
  const double spread = deck_.is_hosted ? 512 : 64;
  const double samples = steady ? 1 << 20 : std::clamp<double>(cells / spread, 1024, 1 << 16);
  MeasureFlow kernel{source_, domain_.block};
  kernel.stride = static_cast<int>(std::ceil(std::pow(cells / samples, 1.0 / grid.dimensions)));

  double top_speed = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    top_speed = std::max(top_speed, bound[axis] * tracers_.grid().spacing[axis]);
  }
  kernel.per_cell = grid.cells_per_finest();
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
      (deck_.solid && deck_.refinement().any()) ||
      sums_.sum(MeasureFlow::into_solids) > 0.12 * sums_.sum(MeasureFlow::beside_solids);
}

}  // namespace footpoint
