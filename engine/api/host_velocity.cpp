#include "api/host_velocity.hpp"

#include <format>

#include "support/errors.hpp"

namespace footpoint {
namespace {

/// The least power of two that is at least `size`, or 0.
double scale_for(double size) {
  if (size == 0) return 0;
  const double below = std::ldexp(1.0, std::ilogb(size));
  return below == size ? size : std::min(2 * below, largest<double>);
}

}  // namespace

std::string velocity_name(int axis) { return std::format("velocity {}", component_names[axis]); }

void require_finite(double size, const std::string& name) {
  if (!is_finite(size)) throw SharedError(exit_bad_input, name + " has a value that is not finite");
}

HostVelocity::HostVelocity(Simulation& simulation, const StepPlanner& planner)
    : simulation_(simulation),
      domain_(simulation.domain()),
      planner_(planner),
      rim_(domain_, domain_.grid().dimensions) {}

/// Components are stored as fractions of a scale, which without a bound follows from their size. It
/// seldom changes, so the pass that measures them also writes them under the last step's. If that
/// was not the right one they are written again, so no result depends on it.
Step HostVelocity::lend(const std::vector<HostArray>& arrays, const Vec3<double>& bounds, double dt,
                        Clock& clock) {
  const VelocitySource source = borrow(arrays);
  const bool measures = !std::ranges::all_of(std::span(bounds.along, arrays.size()),
                                             [](double bound) { return is_finite(bound); });
  Vec3<double> sizes;
  if (measures) sizes = simulation_.velocity().write_and_measure(source, last_speed_, clock.passes);

  Vec3<double> speed;
  Vec3<double> fullest{1, 1, 1};
  bool is_written = measures;
  for (int axis = 0; axis < std::ssize(arrays); ++axis) {
    require_finite(sizes[axis], velocity_name(axis));
    const bool is_bounded = is_finite(bounds[axis]);
    // Under a bound of 0, a value that breaks it would be scaled to nothing and go unseen.
    const double scale = is_bounded ? std::max(bounds[axis], 1e-30) : scale_for(sizes[axis]);
    if (!is_bounded && scale > 0) fullest[axis] = sizes[axis] / scale;
    speed[axis] = scale / domain_.grid().spacing[axis];
    is_written &= speed[axis] == last_speed_[axis] && sizes[axis] <= scale;
  }
  last_speed_ = speed;
  simulation_.lend(source, is_written);
  return planner_.of_length(clock, dt, speed, fullest);
}

/// Kernels read the host's arrays in place where they can. Only the cells that neighbours need are
/// copied, into fields that have room for ghosts.
VelocitySource HostVelocity::borrow(const std::vector<HostArray>& arrays) {
  const Layout& layout = domain_.layout;
  VelocitySource source{.solids = simulation_.solids(), .rim = rim_.fields()};
  Box inner = layout.interior();
  Index3 depth;
  for (int axis = 0; axis < 3; ++axis) {
    if (domain_.decomposition.parts()[axis] == 1 && layout.halo[axis] <= layout.cells[axis]) {
      source.fold.add(axis, domain_.grid());
      continue;
    }
    depth[axis] = layout.halo[axis];
    // Less than a vector register of a row would take longer.
    const int margin = std::min(std::max(depth[axis], axis == 0 ? 16 : 0), layout.cells[axis]);
    inner = inner.with_range(axis, margin, std::max(margin, layout.cells[axis] - margin));
  }
  for (int axis = 0; axis < std::ssize(arrays); ++axis) {
    const Fields own = source.rim.slice(axis);
    const Fields& theirs = arrays[axis].in_place();
    source.stored[axis] = theirs.data != nullptr ? theirs : own;
    if (theirs.data == nullptr) {
      arrays[axis].copy_to(own, simulation_.transport().scratch());
      continue;
    }
    layout.interior().for_each_around(inner, [&](const Box& box) {
      domain_.backend.launch(Combine{.to = own, .first = theirs}, box);
    });
  }
  simulation_.halo().fill(source.rim, {depth});
  return source;
}

}  // namespace footpoint
