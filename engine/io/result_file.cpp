#include "io/result_file.hpp"

#include <algorithm>

#include "io/format.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {

using hdf5::Handle;

ResultFile::ResultFile(const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) {
    throw InputError("cannot read {}: {}", path.string(), describe_unreadable(path));
  }
  try {
    file_ = hdf5::open_to_read(path);
    is_snapshot_ = snapshot_format.names(file_);
    (is_snapshot_ ? snapshot_format : checkpoint_format).require_readable(file_, path);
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

std::vector<double> ResultFile::centres(int axis) const {
  const std::string name(1, axis_names[axis]);
  return holds(name) ? values_of(name) : stated_grid(deck_).axes[axis].centres();
}

bool ResultFile::has(const std::string& name) const { return std::ranges::contains(names_, name); }

bool ResultFile::is_tracer(const std::string& name) const {
  return std::ranges::contains(deck_.tracers, name, &TracerSpec::name);
}

Handle ResultFile::open(const std::string& name) const {
  const std::string& path = paths_.at(std::ranges::find(names_, name) - names_.begin());
  return Handle(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
}

std::string ResultFile::attribute(const std::string& variable, const char* name) const {
  if (!holds(variable)) return "";
  const Handle dataset(H5Dopen2(file_, variable.c_str(), H5P_DEFAULT));
  return H5Aexists(dataset, name) > 0 ? hdf5::text_attribute(dataset, name) : "";
}

bool ResultFile::holds(const std::string& path) const {
  return H5Lexists(file_, path.c_str(), H5P_DEFAULT) > 0;
}

std::vector<double> ResultFile::values_of(const std::string& name) const {
  const Handle dataset(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
  std::vector<double> values(
      hdf5::check(H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)))));
  hdf5::check(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  return values;
}

std::vector<Box> slabs_of(const Box& box, int dimensions) {
  constexpr std::int64_t cells_per_slab = 1 << 22;
  const int axis = dimensions - 1;
  const auto layers = static_cast<int>(
      std::max<std::int64_t>(1, cells_per_slab / (box.count() / box.extent(axis))));
  std::vector<Box> slabs;
  for (int from = box.lower[axis]; from < box.upper[axis]; from += layers)
    slabs.push_back(box.with_range(axis, from, std::min(from + layers, box.upper[axis])));
  return slabs;
}

}  // namespace footpoint
