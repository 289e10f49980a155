#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "numerics/grid.hpp"
#include "numerics/metrics.hpp"

namespace footpoint {

inline constexpr double full_circle = 360;

/// An axis as the velocity's file holds it, before any crop.
struct StoredAxis {
  /// The place of a cell among `centres`.
  int place(int cell) const { return (first + cell) % cells; }

  std::string dimension;
  int length = 0;  ///< of the dimension, which may repeat a longitude
  int cells = 1;
  int first = 0;  ///< of those that are kept
  bool descending = false;
  std::vector<double> centres;  ///< ascending, in SI units or degrees; empty if the file has none
};

/// The coordinates along one axis, which always ascend.
struct Axis {
  /// From the faces and centres in turn. Evenly spaced ones, to within rounding, need no table.
  static Axis through(std::vector<double> nodes);
  /// With faces midway between the centres.
  static Axis centred_on(const std::vector<double>& centres);

  Ruler ruler() const { return {lower, step, nodes.empty() ? nullptr : nodes.data(), cells}; }
  double at(double index) const { return ruler().at(index); }
  /// The inverse of `at`.
  double index_of(double coordinate) const;
  /// Close to that, but with no kinks at the centres, whose errors would add up step by step.
  double smooth_index_of(double coordinate) const;
  std::vector<double> centres() const;
  /// The least rise of the coordinate per unit of the index, anywhere.
  double least_step() const;
  /// `count` cells from `first`, each cut into `parts`. Indices outside the axis wrap round.
  Axis part(int first, int count, int parts = 1) const;

  int cells = 1;
  double lower = -0.5;
  double step = 1;            ///< the mean, where it varies
  std::vector<double> nodes;  ///< empty if it does not

  double scale = 1;       ///< metres, or another SI unit, in one unit of the coordinate
  bool is_length = true;  ///< false for pressure or model levels
  bool points_down = false;
  std::map<std::string, std::string> attributes;  ///< for snapshots

  StoredAxis stored;
  bool placed_by_file = false;
};

/// A grid with its coordinates and the sizes of its cells.
struct Geometry : Grid {
  /// Makes the cell counts, spacings and slices follow from `axes`.
  void measure();

  Geometry refined(const Index3& factor) const;

  double centre(int axis, double index) const { return axes[axis].at(index); }
  /// The finest spacing over each axis's own.
  Vec3<double> cells_per_finest() const;
  /// By global index, with no ghost cells. Valid while this is unchanged.
  Metrics metrics() const;
  /// The least relative width along `axis` of any cell in `box`.
  double narrowest(int axis, const Box& box) const;

  /// "cell (3, 4) at x = 0.35, y = 0.45"
  std::string describe(const Index3& cell) const;

  std::array<Axis, 3> axes;
  bool spherical = false;                    ///< x is longitude and y latitude, in degrees
  std::array<std::vector<Slice>, 3> slices;  ///< empty if all cells are alike
};

}  // namespace footpoint
