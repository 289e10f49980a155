#include "velocity/velocity_model.hpp"

#include <algorithm>

#include "io/input_field.hpp"

namespace footpoint {
namespace {

Peak scan_file(const FileVariable& variable, const Communicator& ranks, const Block& block,
               const CellTest& solid) {
  Peak peak;
  ranks.together([&] {
    InputField(variable, block.grid)
        .read(block.global_box(), solid, [&](const Index3& cell, double value) {
          const double size = std::isnan(value) ? HUGE_VAL : std::fabs(value);
          if (size > peak.bound && !solid(cell)) peak = {size, cell, 0};
        });
  });
  const Box cells = block.grid.box();
  const double bound = ranks.reduced(peak.bound, MPI_MAX);
  const std::int64_t number = peak.bound == bound ? cells.number_of(peak.cell) : cells.count();
  return {bound, cells.cell_numbered(ranks.reduced(number, MPI_MIN)), 0};
}

}  // namespace

int fastest_axis(const Peaks& peaks) {
  const auto slower = [](const Peak& a, const Peak& b) { return a.bound < b.bound; };
  return static_cast<int>(std::max_element(peaks.begin(), peaks.end(), slower) - peaks.begin());
}

VelocityModel::VelocityModel(const Deck& deck, const Communicator& ranks, const Block& block,
                             const CellTest& solid)
    : grid_(deck.grid), components_(deck.velocity) {
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    in_fluid_[axis] = components_[axis].expression;
    if (deck.solid && !deck.solid->stored && !in_fluid_[axis].constant()) {
      std::vector<Instruction> code = deck.solid->expression.code();
      code.push_back({.value = 0});
      code.insert(code.end(), in_fluid_[axis].code().begin(), in_fluid_[axis].code().end());
      code.push_back({.op = Op::select});
      in_fluid_[axis] = Expression(std::move(code));
    }
    if (const auto& stored = components_[axis].stored) {
      steady_peaks_[axis] = scan_file(*stored, ranks, block, solid);
      steady_peaks_[axis].bound /= grid_.spacing[axis];
    } else if (!varies(axis)) {
      const std::int64_t operations = in_fluid_[axis].program().length;
      steady_peaks_[axis] = search(axis, {}, {1e-3, 256 + 2'000'000 / operations}, {});
    }
  }
}

bool VelocityModel::steady() const { return !varies(0) && !varies(1) && !varies(2); }

int VelocityModel::stored_components() const {
  return static_cast<int>(std::count_if(components_.begin(), components_.end(),
                                        [](const FieldSpec& field) { return field.stored; }));
}

Peak VelocityModel::search(int axis, const Interval& times, const PeakEffort& effort,
                           const Index3& hint) const {
  Peak peak = find_peak(in_fluid_[axis], grid_, times, effort, hint);
  peak.bound /= grid_.spacing[axis];
  return peak;
}

Peaks VelocityModel::peaks(const Interval& times, const Peaks& near) const {
  // The effort grows with the grid, as does the cost of a step made shorter than it need be.
  const PeakEffort effort{0.01, std::clamp<std::int64_t>(grid_.box().count() / 32768, 256, 4096)};
  Peaks peaks = steady_peaks_;
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    if (varies(axis)) peaks[axis] = search(axis, times, effort, near[axis].cell);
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
      worst = std::fmax(worst,
                        midpoint_excess(in_fluid_[axis], grid_, cell, times) / grid_.spacing[axis]);
    }
  }
  return worst * (times.high - times.low);
}

}  // namespace footpoint
