#include "simulation/survey.hpp"

#include <format>

#include "input/series.hpp"
#include "simulation/stopwatch.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

std::string describe_axis(const Geometry& grid, int n) {
  const Axis& axis = grid.axes[n];
  const auto units = axis.attributes.find("units");
  constexpr const char* face_names[] = {"periodic", "wall", "open"};
  return std::format(
      "{}: {} cells{} centred from {:.6g} to {:.6g}{}, {}{}; {}{}", axis_names[n], axis.cells,
      axis.stored.dimension.empty() ? "" : " along " + axis.stored.dimension, axis.at(0),
      axis.at(axis.cells - 1), units == axis.attributes.end() ? "" : " " + units->second,
      axis.nodes.empty() ? "even" : "uneven", axis.points_down ? ", positive down" : "",
      face_names[static_cast<int>(grid.faces[n][0])],
      grid.faces[n][0] == grid.faces[n][1]
          ? ""
          : std::format(" and {}", face_names[static_cast<int>(grid.faces[n][1])]));
}

/// A regular sample stands for a grid of many millions of cells.
double solid_share(const Problem& problem) {
  constexpr std::int64_t most_samples = 1 << 24;
  const Box box = problem.block().global_box();
  const std::int64_t stride = (problem.deck().grid.box().count() / most_samples) | 1;
  double counts[2]{};
  for (std::int64_t n = 0; n < box.count(); n += stride)
    ++counts[problem.solids().contain(box.cell_numbered(n)) ? 1 : 0];
  problem.ranks().reduce(std::span<double>(counts), MPI_SUM);
  return counts[1] / (counts[0] + counts[1]);
}

/// The peaks of each record, and a line on the range of each component.
std::map<int, Peaks> scan_records(const Problem& problem, std::vector<std::string>& lines) {
  const Deck& deck = problem.deck();
  std::map<int, Peaks> peaks;
  if (!deck.velocity_is_stored()) return peaks;
  Vec3<double> lowest{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vec3<double> highest{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
  RecordReader reader = problem.velocity().reader();
  for (const int record : needed_records(deck)) {
    peaks[record] = reader.scan(record, [&](int axis, Index3 cell, std::span<double> row) {
      for (const double stored : row) {
        const double value = stored * deck.time.direction();
        if ((value < lowest[axis] || value > highest[axis]) &&
            !problem.solids().stop_velocity(cell)) {
          lowest[axis] = lesser(lowest[axis], value);
          highest[axis] = greater(highest[axis], value);
        }
        ++cell[0];
      }
    });
  }
  for (const int axis : reader.axes()) {
    const Axis& along = deck.grid.axes[axis];
    const char* units = along.is_length ? " m/s" : " in SI units";
    lines.push_back(std::format("speed along {}: from {:.4g} to {:.4g}{}, in {} record{}",
                                axis_names[axis], problem.ranks().reduced(lowest[axis], MPI_MIN),
                                problem.ranks().reduced(highest[axis], MPI_MAX),
                                along.attributes.contains("units") ? units : "", peaks.size(),
                                peaks.size() == 1 ? "" : "s"));
  }
  return peaks;
}

/// Plans the run, or as much of it as a second allows.
void count_steps(const Problem& problem, std::map<int, Peaks> peaks,
                 std::vector<std::string>& lines) {
  const double duration = problem.deck().time.duration;
  const Stopwatch watch("planning");
  Clock clock;
  do {
    const Step step =
        problem.planner().next(clock, problem.next_output(clock.time), [&](const Span& span) {
          return higher_of(peaks[span.records[0]], peaks[span.records[1]]);
        });
    if (clock.step == 0)
      lines.push_back(std::format("first step: dt = {:.6g}, CFL {:.3g}", step.dt, step.cfl()));
    clock.taken = clock.leg.steps;
    clock.step += clock.leg.steps;
    clock.time = clock.leg.end;
  } while (clock.time < duration && !problem.ranks().any(watch.elapsed() > 1));
  lines.push_back(clock.time < duration
                      ? std::format("steps: about {:.2g}",
                                    static_cast<double>(clock.step) * duration / clock.time)
                      : std::format("steps: {}", clock.step));
}

}  // namespace

std::vector<std::string> survey(const Problem& problem) {
  const Deck& deck = problem.deck();
  problem.ranks().together([&] {
    for (int axis = 0; deck.flow && axis < 3; ++axis) {
      if (const auto& stored = deck.flow->initial[axis].stored)
        read_block(deck, *stored, problem.block(), problem.solids(), nullptr);
    }
    for (const TracerSpec& tracer : deck.tracers) {
      for (const FieldSpec* field : {&tracer.initial, &tracer.source}) {
        if (field->stored)
          read_block(deck, *field->stored, problem.block(), problem.solids(), nullptr);
      }
    }
  });
  std::vector<std::string> lines = deck.notes;
  lines.push_back("grid: " + problem.describe());
  for (int axis = 0; axis < deck.grid.dimensions; ++axis)
    lines.push_back(describe_axis(deck.grid, axis));
  if (deck.has_solids() || deck.velocity_is_stored()) {
    lines.push_back(
        std::format("masked: {:.3g}% of the cells are land or solid", 100 * solid_share(problem)));
  }
  if (deck.flow) {
    lines.emplace_back("steps: they follow the flow as it is solved");
  } else {
    count_steps(problem, scan_records(problem, lines), lines);
  }
  return lines;
}

}  // namespace footpoint
