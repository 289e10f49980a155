#include "velocity/velocity_model.hpp"

#include <algorithm>

namespace footpoint {

int fastest_axis(const Peaks& peaks) {
  const auto slower = [](const Peak& a, const Peak& b) { return a.bound < b.bound; };
  return static_cast<int>(std::ranges::max_element(peaks, slower) - peaks.begin());
}

VelocityModel::VelocityModel(const Deck& deck, const Communicator& ranks, const Block& block,
                             HostSolids& solids)
    : deck_(deck),
      grid_(deck.velocity_grid),
      ranks_(ranks),
      box_(block.global_box()),
      solids_(solids) {
  if (deck.velocity_is_stored()) scan_first_record(solids);
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    in_fluid_[axis] = deck.velocity[axis].expression;
    if (deck.solid && !deck.solid->stored && !deck.refinement().any() &&
        !in_fluid_[axis].constant()) {
      std::vector<Instruction> code = deck.solid->expression.code();
      code.push_back({.value = 0});
      code.insert(code.end(), in_fluid_[axis].code().begin(), in_fluid_[axis].code().end());
      code.push_back({.op = Op::select});
      in_fluid_[axis] = Expression(std::move(code));
    }
    if (!deck.velocity[axis].stored && !varies(axis)) {
      const std::int64_t operations = in_fluid_[axis].program().length;
      steady_peaks_[axis] = search(axis, {}, {1e-3, 256 + 2'000'000 / operations}, {});
    }
  }
}

/// A cell is land if u or v has no value there. On faces, it is land if neither has one on any.
void VelocityModel::scan_first_record(HostSolids& solids) {
  RecordReader reader(deck_, ranks_, box_, solids, nullptr);
  steady_peaks_ = reader.scan(deck_.land_record);
  holes_ = std::move(reader.found);
  solids.land = CellMarks(box_);
  if (!holes_[0].any() && !holes_[1].any()) return;
  const auto on_faces = [&](int axis) {
    return deck_.velocity[axis].stored && reader.staggered(axis);
  };
  const bool needs_both = on_faces(0) && on_faces(1);
  for (std::int64_t row = 0; row < box_.count(); row += box_.extent(0)) {
    for (Index3 cell = box_.cell_numbered(row); cell[0] < box_.upper[0]; ++cell[0]) {
      if (needs_both ? holes_[0][cell] && holes_[1][cell] : holes_[0][cell] || holes_[1][cell])
        solids.land.set(cell);
    }
  }
}

int VelocityModel::stored_components() const {
  return static_cast<int>(std::ranges::count_if(
      deck_.velocity, [](const FieldSpec& field) { return field.stored.has_value(); }));
}

Peak VelocityModel::search(int axis, const Interval& times, const PeakEffort& effort,
                           const Index3& hint) const {
  Peak peak = find_peak(in_fluid_[axis], grid_, times, effort, hint, axis);
  peak.bound /= deck_.grid.spacing[axis];
  return peak;
}

Peaks VelocityModel::peaks(const Interval& times, const Peaks& near) const {
  // The effort grows with the grid, as does the cost of a step made shorter than it need be.
  const PeakEffort effort{0.01, std::clamp<std::int64_t>(grid_.box().count() / 32768, 256, 4096)};
  Peaks peaks = steady_peaks_;
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    if (varies(axis)) peaks[axis] = search(axis, times, effort, near[axis].cell);
    if (deck_.velocity[axis].stored && !deck_.timeline.steady()) peaks[axis] = near[axis];
  }
  return peaks;
}

double VelocityModel::midpoint_error(const Interval& times, const Peaks& near) const {
  constexpr Vec3<double> scatter{0.8191725134, 0.6710436067, 0.5497004779};
  constexpr int scattered_cells = 4;

  double worst = 0;
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    for (int probe = 0; varies(axis) && probe <= scattered_cells; ++probe) {
      Index3 cell = near[axis].cell;
      for (int n = 0; probe > 0 && n < 3; ++n) {
        cell[n] = static_cast<int>(std::fmod(0.5 + probe * scatter[n], 1.0) * grid_.cells[n]);
      }
      worst = std::fmax(worst, midpoint_excess(in_fluid_[axis], grid_, cell, times) /
                                   (deck_.grid.spacing[axis] * grid_.metrics().width(axis, cell)));
    }
  }
  return worst * (times.high - times.low);
}

}  // namespace footpoint
