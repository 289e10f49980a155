#include "velocity/device_velocity.hpp"

#include "io/input_field.hpp"

namespace footpoint {
namespace {

/// Rounded steady velocity is written again this often, so that its rounding averages out.
constexpr std::int64_t passes_per_steady_write = 32;

/// Covers the last digits in which the device's functions differ from the host's.
constexpr double bound_slack = 1.001;

double reciprocal_or_zero(double value) { return std::isnormal(value) ? 1 / value : 0; }

}  // namespace

DeviceVelocity::DeviceVelocity(const Domain& domain, const VelocityModel& model, bool dithered)
    : domain_(domain),
      model_(model),
      dithered_(dithered),
      storage_(domain, model.stored_components()) {
  domain.backend.allocate_velocity(domain.layout, domain.grid().dimensions);
  int stored = 0;
  for (int axis = 0; axis < domain.grid().dimensions; ++axis) {
    formulas_.emplace_back(domain, model.component(axis).expression);
    if (model.component(axis).stored) stored_[axis] = storage_.fields().slice(stored++);
  }
}

void DeviceVelocity::load(HaloExchange& halo, const Fields& scratch, HostField& host) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto& variable = model_.component(axis).stored;
    if (!variable) continue;
    domain_.ranks.together([&] { read_block(*variable, domain_.block, host); });
    domain_.upload(host, scratch, stored_[axis]);
    halo.fill(stored_[axis]);
  }
}

void DeviceVelocity::update(const Request& request, const FaultSink& faults) {
  std::int64_t write = request.pass;
  if (model_.steady()) write = dithered_ ? request.pass / passes_per_steady_write : 0;
  if (write == last_write_) return;
  last_write_ = write;

  WriteVelocity kernel;
  for (int axis = 0; axis < domain_.grid().dimensions; ++axis) {
    const double bound = request.bound[axis];
    kernel.formulas[axis] = formulas_[axis].at(request.time);
    kernel.stored[axis] = stored_[axis];
    kernel.gain[axis] = reciprocal_or_zero(bound * domain_.grid().spacing[axis]);
    kernel.limit[axis] =
        bound_slack * (request.allowed[axis] < bound ? request.allowed[axis] / bound : 1);
  }
  kernel.dither = Dither::for_write(write, model_.steady());
  kernel.faults = faults;
  domain_.backend.launch(kernel, domain_.layout.padded());
}

}  // namespace footpoint
