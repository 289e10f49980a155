#include "io/comparison.hpp"

#include <algorithm>
#include <format>

#include "io/result_file.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

/// A solid cell is NaN in a snapshot and 0 in a checkpoint.
Norms difference(hid_t first, hid_t second, const Grid& grid, bool zero_may_be_solid) {
  NormSum sum;
  for (const Box& slab : slabs_of(grid.box(), grid.dimensions)) {
    HostField left(Precision::float64, slab.count());
    HostField right(Precision::float64, slab.count());
    hdf5::read_box(first, slab, grid.dimensions, left);
    hdf5::read_box(second, slab, grid.dimensions, right);
    left.visit([&](auto a) {
      right.visit([&](auto b) {
        const auto blank = [&](double value) {
          return std::isnan(value) || (zero_may_be_solid && value == 0);
        };
        for (std::size_t n = 0; n < a.size(); ++n) {
          if (blank(a[n]) && blank(b[n])) a[n] = b[n] = 0;
        }
      });
    });
    sum.add_difference(left, right);
  }
  return sum.norms();
}

}  // namespace

FileComparison compare_files(const std::filesystem::path& a, const std::filesystem::path& b) {
  const ResultFile first(a);
  const ResultFile second(b);
  const Grid& grid = first.grid();
  const Grid& other = second.grid();
  FileComparison result;
  if (grid.dimensions != other.dimensions || grid.cells != other.cells) {
    result.mismatches.push_back(std::format("the grids differ: {} and {}",
                                            describe_shape(grid.cells, grid.dimensions),
                                            describe_shape(other.cells, other.dimensions)));
    return result;
  }
  for (int axis = 0; axis < grid.dimensions; ++axis) {
    const std::vector<double> one = first.centres(axis);
    const std::vector<double> two = second.centres(axis);
    // The same coordinates may come from a deck and from a float32 file.
    const auto near = [&](double p, double q) {
      return std::fabs(p - q) <= 1e-6 * (std::fabs(one.front()) + std::fabs(one.back()));
    };
    if (std::ranges::equal(one, two, near)) continue;
    result.mismatches.push_back(std::format("the coordinates differ along {}", axis_names[axis]));
  }
  if (first.time() != second.time()) {
    result.mismatches.push_back(
        std::format("the times differ: {} and {}", first.time(), second.time()));
  }
  for (const std::string& name : first.names()) {
    if (second.has(name)) {
      result.fields.push_back({name, difference(first.open(name), second.open(name), grid,
                                                first.is_snapshot() != second.is_snapshot())});
    } else if (first.is_tracer(name)) {
      result.mismatches.push_back(std::format("'{}' is only in {}", name, a.string()));
    }
  }
  if (result.fields.empty() && result.mismatches.empty())
    result.mismatches.emplace_back("the files have no field in common");
  for (const std::string& name : second.names()) {
    if (!first.has(name) && second.is_tracer(name))
      result.mismatches.push_back(std::format("'{}' is only in {}", name, b.string()));
  }
  return result;
}

}  // namespace footpoint
