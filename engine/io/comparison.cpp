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
      const bool is_snapshot = hdf5::text_attribute(file_, "format") == snapshot_format;
      deck_ = parse_deck(hdf5::text_attribute(file_, "deck"), path);
      fields_ = Handle(H5Gopen2(file_, is_snapshot ? "/" : checkpoint_group, H5P_DEFAULT));
      time_ = is_snapshot ? snapshot_time() : hdf5::real_attribute(file_, "time");
    } catch (const RunError& error) {
      throw InputError("{} is not a whole Footpoint snapshot or checkpoint ({})", path.string(),
                       error.what());
    }
  }

  const Deck& deck() const { return deck_; }
  double time() const { return time_; }
  bool has(const std::string& name) const {
    return H5Lexists(fields_, name.c_str(), H5P_DEFAULT) > 0;
  }
  Handle open(const std::string& name) const {
    return Handle(H5Dopen2(fields_, name.c_str(), H5P_DEFAULT));
  }

 private:
  double snapshot_time() const {
    HostField time(Precision::float64, 1);
    hdf5::read_box(open("time"), {{}, {1, 1, 1}}, 1, time);
    return *static_cast<const double*>(time.data());
  }

  Handle file_;
  Handle fields_;
  Deck deck_;
  double time_ = 0;
};

Norms difference(hid_t first, hid_t second, const Grid& grid) {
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
    left.visit([&](auto& a) {
      right.visit([&](auto& b) {
        // A solid cell is NaN in a snapshot and 0 in a checkpoint.
        for (std::size_t n = 0; n < a.size(); ++n) {
          if ((std::isnan(a[n]) || a[n] == 0) && (std::isnan(b[n]) || b[n] == 0)) a[n] = b[n] = 0;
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
  const Grid& grid = first.deck().grid;
  const Grid& other = second.deck().grid;
  FileComparison result;
  if (grid.dimensions != other.dimensions || grid.cells != other.cells) {
    result.mismatches.push_back(fmt::format("the grids differ: {} and {}",
                                            describe_shape(grid.cells, grid.dimensions),
                                            describe_shape(other.cells, other.dimensions)));
    return result;
  }
  if (grid.lower != other.lower || grid.spacing != other.spacing) {
    result.mismatches.emplace_back("the coordinates differ");
  }
  if (first.time() != second.time()) {
    result.mismatches.push_back(
        fmt::format("the times differ: {} and {}", first.time(), second.time()));
  }
  for (const TracerSpec& tracer : first.deck().tracers) {
    if (second.has(tracer.name)) {
      result.fields.push_back(
          {tracer.name, difference(first.open(tracer.name), second.open(tracer.name), grid)});
    } else {
      result.mismatches.push_back(fmt::format("'{}' is only in {}", tracer.name, a.string()));
    }
  }
  for (const auto& [name, horizon] : first.deck().output.lyapunov_exponents) {
    if (!first.has(name) || !second.has(name)) continue;
    result.fields.push_back({name, difference(first.open(name), second.open(name), grid)});
  }
  for (const TracerSpec& tracer : second.deck().tracers) {
    if (!first.has(tracer.name)) {
      result.mismatches.push_back(fmt::format("'{}' is only in {}", tracer.name, b.string()));
    }
  }
  return result;
}

}  // namespace footpoint
