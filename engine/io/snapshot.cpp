#include "io/snapshot.hpp"

#include <hdf5_hl.h>

#include <algorithm>

#include "io/format.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

hid_t add_coordinate(ParallelFile& file, const std::string& name,
                     const std::vector<double>& values) {
  const hid_t dataset = file.add_values(name, values);
  file.change([&] { hdf5::check(H5DSset_scale(dataset, name.c_str())); });
  return dataset;
}

/// Moves a block's samples to the front of its values.
void keep_samples(const Sampling& sampling, const Box& block, const HostField& field) {
  const Box samples = sampling.within(block);
  if (samples.count() == block.count()) return;
  field.visit([&](auto values) {
    for (std::int64_t n = 0; n < samples.count();) {
      Index3 cell = samples.cell_numbered(n);
      for (int axis = 0; axis < 3; ++axis)
        cell[axis] = sampling.box.lower[axis] + cell[axis] * sampling.stride[axis];
      std::int64_t from = block.number_of(cell);
      for (int i = 0; i < samples.extent(0); ++i, from += sampling.stride[0])
        values[n++] = values[from];
    }
  });
}

std::string units_of(const Deck& deck, const std::string& name) {
  for (const TracerSpec& tracer : deck.tracers) {
    if (tracer.name == name) return tracer.units;
  }
  const std::size_t axis = name.size() == 1 ? component_names.find(name) : 3;
  if (axis >= 3) return deck.timeline.units == "1" ? "" : "s-1";
  return deck.grid.axes[axis].is_length && deck.grid.axes[axis].attributes.contains("units")
             ? "m s-1"
             : "";
}

}  // namespace

SnapshotFile::SnapshotFile(const Communicator& ranks, const std::filesystem::path& path,
                           const Deck& deck, const Block& block, const SnapshotTime& when)
    : deck_(deck), block_(block), file_(ranks, path, deck.resolved.size()) {
  snapshot_format.stamp(file_);
  file_.set_attribute(file_.root(), "step", when.step);
  file_.set_attribute(file_.root(), "deck", deck.resolved);

  // ParaView loads no array unless time has both `axis` and `units`. The others must have no
  // `axis`: it takes X and Y for longitude and latitude, and wraps the grid round a sphere.
  scales_ = {add_coordinate(file_, "time", {when.time})};
  file_.set_attribute(scales_[0], "axis", std::string("T"));
  file_.set_attribute(scales_[0], "units", deck.timeline.units);
  if (!deck.timeline.calendar.empty())
    file_.set_attribute(scales_[0], "calendar", deck.timeline.calendar);
  const Sampling& sampling = deck.output.sampling;
  for (int axis = deck.grid.dimensions - 1; axis >= 0; --axis) {
    std::vector<double> centres(sampling.counts()[axis]);
    for (int n = 0; n < std::ssize(centres); ++n)
      centres[n] = deck.grid.centre(axis, sampling.box.lower[axis] + n * sampling.stride[axis]);
    scales_.push_back(add_coordinate(file_, {axis_names[axis]}, centres));
    for (const auto& [name, text] : deck.grid.axes[axis].attributes)
      file_.set_attribute(scales_.back(), name.c_str(), text);
  }
}

void SnapshotFile::add(const HostField& values) {
  const OutputSpec& output = deck_.output;
  const std::string& name = output.fields.at(added_++);
  hdf5::Shape shape = hdf5::shape_of(output.sampling.counts(), deck_.grid.dimensions);
  shape.insert(shape.begin(), 1);
  const hid_t dataset = file_.add_dataset(name, shape, deck_.run.precision, output.compression);
  for (unsigned dimension = 0; dimension < scales_.size(); ++dimension) {
    file_.change([&] { hdf5::check(H5DSattach_scale(dataset, scales_[dimension], dimension)); });
  }
  if (const std::string units = units_of(deck_, name); !units.empty())
    file_.set_attribute(dataset, "units", units);
  if (deck_.has_solids() || name.starts_with("ftle_")) {
    file_.change([&] { hdf5::mark_nan_as_fill(dataset, deck_.run.precision); });
  }
  keep_samples(output.sampling, block_.global_box(), values);
  file_.write(dataset, output.sampling.within(block_.global_box()), deck_.grid.dimensions, values);
}

}  // namespace footpoint
