#include "io/comparison.hpp"

#include <algorithm>

#include "io/checkpoint.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

using hdf5::Handle;

/// A snapshot or a checkpoint.
class ResultFile {
 public:
  explicit ResultFile(const std::filesystem::path& path) {
    if (!std::filesystem::is_regular_file(path)) {
      throw InputError("cannot read {}: {}", path.string(), describe_unreadable(path));
    }
    try {
      file_ = hdf5::open_to_read(path);
      is_snapshot_ = hdf5::text_attribute(file_, "format") == snapshot_format;
      deck_ = parse_deck(hdf5::text_attribute(file_, "deck"), path);

      time_ = is_snapshot_ ? values_of("time").at(0) : hdf5::real_attribute(file_, "time");
      paths_ = names_ = is_snapshot_ ? deck_.output.fields : stored_fields(deck_);
      for (std::size_t n = 0; !is_snapshot_ && n < deck_.tracers.size(); ++n)
        names_[n] = deck_.tracers[n].name;
      const hdf5::Shape shape = hdf5::shape_of(open(names_.front()));
      grid_.dimensions = static_cast<int>(shape.size()) - (is_snapshot_ ? 1 : 0);
      if (grid_.dimensions != 2 && grid_.dimensions != 3)
        throw RunError("its fields have the wrong shape");
      std::copy_n(shape.rbegin(), grid_.dimensions, grid_.cells.along);
    } catch (const RunError& error) {
      throw InputError("{} is not a whole Footpoint snapshot or checkpoint ({})", path.string(),
                       error.what());
    }
  }

  bool is_snapshot() const { return is_snapshot_; }
  const Grid& grid() const { return grid_; }
  const std::vector<std::string>& names() const { return names_; }
  bool is_tracer(const std::string& name) const {
    return std::any_of(deck_.tracers.begin(), deck_.tracers.end(),
                       [&](const TracerSpec& tracer) { return tracer.name == name; });
  }
  std::vector<double> centres(int axis) const {
    const std::string name(1, axis_names[axis]);
    return H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0
               ? values_of(name)
               : stated_grid(deck_).axes[axis].centres();
  }
  double time() const { return time_; }
  bool has(const std::string& name) const { return std::ranges::count(names_, name) > 0; }
  Handle open(const std::string& name) const {
    const std::string& path = paths_.at(std::ranges::find(names_, name) - names_.begin());
    return Handle(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  }

 private:
  std::vector<double> values_of(const std::string& name) const {
    const Handle dataset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
    std::vector<double> values(
        hdf5::check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
    hdf5::check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    return values;
  }

  bool is_snapshot_ = false;
  Grid grid_;
  std::vector<std::string> names_;
  std::vector<std::string> paths_;
  Handle file_;
  Deck deck_;
  double time_ = 0;
};

/// A solid cell is NaN in a snapshot and 0 in a checkpoint.
Norms difference(hid_t first, hid_t second, const Grid& grid, bool zero_may_be_solid) {
  constexpr std::int64_t cells_per_slab = 1 << 22;
  const int axis = grid.dimensions - 1;
  const auto layers = static_cast<int>(
      std::max<std::int64_t>(1, cells_per_slab / (grid.box().count() / grid.cells[axis])));
  NormSum sum;
  for (int from = 0; from < grid.cells[axis]; from += layers) {
    const Box slab = grid.box().with_range(axis, from, std::min(from + layers, grid.cells[axis]));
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
    result.mismatches.push_back(fmt::format("the grids differ: {} and {}",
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
    if (std::equal(one.begin(), one.end(), two.begin(), two.end(), near)) continue;
    result.mismatches.push_back(fmt::format("the coordinates differ along {}", axis_names[axis]));
  }
  if (first.time() != second.time()) {
    result.mismatches.push_back(
        fmt::format("the times differ: {} and {}", first.time(), second.time()));
  }
  for (const std::string& name : first.names()) {
    if (second.has(name)) {
      result.fields.push_back({name, difference(first.open(name), second.open(name), grid,
                                                first.is_snapshot() != second.is_snapshot())});
    } else if (first.is_tracer(name)) {
      result.mismatches.push_back(fmt::format("'{}' is only in {}", name, a.string()));
    }
  }
  if (result.fields.empty() && result.mismatches.empty())
    result.mismatches.emplace_back("the files have no field in common");
  for (const std::string& name : second.names()) {
    if (!first.has(name) && second.is_tracer(name))
      result.mismatches.push_back(fmt::format("'{}' is only in {}", name, b.string()));
  }
  return result;
}

}  // namespace footpoint
