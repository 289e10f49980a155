#include "deck/geometry.hpp"

#include <algorithm>
#include <format>
#include <numbers>

#include "support/text.hpp"

namespace footpoint {
namespace {

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

Slice slice_of(const Axis& axis, int index, bool is_latitude, bool periodic) {
  const double faces[] = {axis.at(index - 0.5), axis.at(index + 0.5)};
  const double centre = axis.at(index);
  Slice slice;
  if (!axis.nodes.empty()) slice.volume = slice.width = (faces[1] - faces[0]) / axis.step;
  const auto latitude = [&](int side) { return radians(clamped(faces[side], -90.0, 90.0)); };
  if (is_latitude) {
    slice.ring = std::cos(radians(centre));
    slice.volume = (std::sin(latitude(1)) - std::sin(latitude(0))) / radians(axis.step);
  }
  for (int side = 0; side < 2; ++side) {
    const int outward = 2 * side - 1;
    const int next = periodic ? (index + outward + axis.cells) % axis.cells
                              : clamped(index + outward, 0, axis.cells - 1);
    const double distance =
        std::fabs(faces[side] - centre) + std::fabs(axis.at(next) - axis.at(next - 0.5 * outward));
    slice.face[side] = (is_latitude ? std::cos(latitude(side)) : 1) / slice.volume;
    slice.link[side] = slice.face[side] * axis.step / distance;
  }
  return slice;
}

}  // namespace

Axis Axis::through(std::vector<double> nodes) {
  Axis axis{.cells = static_cast<int>(nodes.size() / 2)};
  const double first = nodes[1];
  const double last = nodes[nodes.size() - 2];
  axis.step = axis.cells == 1 ? nodes[2] - nodes[0] : (last - first) / (axis.cells - 1);
  axis.lower = first - axis.step / 2;
  // Coordinates are often stored in float32, or typed with few digits.
  const double rounding = clamped(2.4e-7 * greater(std::fabs(first), std::fabs(last)),
                                  1e-3 * axis.step, 0.05 * axis.step);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    if (std::fabs(nodes[n] - axis.at(0.5 * n - 0.5)) <= rounding) continue;
    axis.lower = nodes.front();
    axis.step = (nodes.back() - nodes.front()) / axis.cells;
    axis.nodes = std::move(nodes);
    break;
  }
  return axis;
}

Axis Axis::centred_on(const std::vector<double>& centres) {
  if (centres.size() == 1) return through({centres[0] - 0.5, centres[0], centres[0] + 0.5});
  std::vector<double> nodes{centres[0] - (centres[1] - centres[0]) / 2, centres[0]};
  for (std::size_t n = 1; n < centres.size(); ++n) {
    nodes.insert(nodes.end(), {(centres[n - 1] + centres[n]) / 2, centres[n]});
  }
  nodes.push_back(2 * nodes.back() - nodes[nodes.size() - 2]);
  return through(std::move(nodes));
}

double Axis::index_of(double coordinate) const {
  if (nodes.empty()) return (coordinate - lower) / step - 0.5;
  const auto below = std::upper_bound(nodes.begin() + 1, nodes.end() - 1, coordinate) - 1;
  const double share = (coordinate - below[0]) / (below[1] - below[0]);
  return (static_cast<double>(below - nodes.begin()) + share - 1) / 2;
}

double Axis::smooth_index_of(double coordinate) const {
  const double index = index_of(coordinate);
  const double below = std::floor(index);
  if (below < 0 || below >= cells - 1) return index;
  // Hermite's cubic, with the slope 1 / width at both centres.
  const double length = at(below + 1) - at(below);
  const auto excess = [&](double n) {
    return lesser(3.0, length / (at(n + 0.5) - at(n - 0.5))) - 1;
  };
  const double t = (coordinate - at(below)) / length;
  return below + t + t * (1 - t) * ((1 - t) * excess(below) - t * excess(below + 1));
}

std::vector<double> Axis::centres() const {
  std::vector<double> values(cells);
  for (int n = 0; n < cells; ++n) values[n] = at(n);
  return values;
}

double Axis::least_step() const {
  double least = step;
  for (std::size_t n = 1; n < nodes.size(); ++n)
    least = lesser(least, 2 * (nodes[n] - nodes[n - 1]));
  return least;
}

Axis Axis::part(int first, int count, int parts) const {
  Axis result = *this;
  if (first == 0 && count == cells && parts == 1) return result;
  result.cells = count * parts;
  result.lower = lower + first * step;
  result.step = step / parts;
  if (nodes.empty()) return result;
  result.nodes.clear();
  for (int n = 0; n <= 2 * result.cells; ++n) {
    const double place = first + 0.5 * n / parts;
    const double turns = std::floor(place / cells);
    result.nodes.push_back(at(place - turns * cells - 0.5) +
                           turns * (nodes.back() - nodes.front()));
  }
  result.lower = result.nodes.front();
  result.step = (result.nodes.back() - result.lower) / result.cells;
  return result;
}

void Geometry::measure() {
  const bool even =
      !spherical && std::ranges::all_of(axes, [](const Axis& axis) { return axis.nodes.empty(); });
  for (int n = 0; n < 3; ++n) {
    cells[n] = axes[n].cells;
    spacing[n] = axes[n].step * axes[n].scale;
    slices[n].clear();
    for (int index = 0; !even && index < cells[n]; ++index) {
      slices[n].push_back(slice_of(axes[n], index, spherical && n == 1, periodic(n)));
    }
  }
}

Geometry Geometry::refined(const Index3& factor) const {
  Geometry fine = *this;
  for (int n = 0; n < 3; ++n) fine.axes[n] = axes[n].part(0, cells[n], factor[n]);
  fine.measure();
  return fine;
}

Vec3<double> Geometry::cells_per_finest() const {
  Vec3<double> per_cell;
  for (int axis = 0; axis < dimensions; ++axis) per_cell[axis] = finest_spacing() / spacing[axis];
  return per_cell;
}

Metrics Geometry::metrics() const {
  if (slices[0].empty()) return {};
  return {{slices[0].data(), slices[1].data(), slices[2].data()}};
}

double Geometry::narrowest(int axis, const Box& box) const {
  if (slices[0].empty()) return 1;
  double width = axes[axis].nodes.empty() ? 1 : HUGE_VAL;
  for (int n = box.lower[axis]; !axes[axis].nodes.empty() && n < box.upper[axis]; ++n) {
    width = lesser(width, slices[axis][n].width);
  }
  const double ring = lesser(slices[1][box.lower[1]].ring, slices[1][box.upper[1] - 1].ring);
  return axis == 0 ? width * ring : width;
}

std::string Geometry::describe(const Index3& cell) const {
  std::vector<std::string> place;
  place.reserve(dimensions);
  for (int axis = 0; axis < dimensions; ++axis) {
    place.push_back(std::format("{} = {:.6g}", axis_names[axis], centre(axis, cell[axis])));
  }
  return std::format("cell ({}) at {}", joined(std::views::take(cell.along, dimensions), ", "),
                     joined(place, ", "));
}

}  // namespace footpoint
