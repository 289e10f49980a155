#include "io/checkpoint.hpp"

#include <format>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/format.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

/// The sum of each value's hash, seeded with its place: the same for any decomposition.
std::int64_t checksum(const Communicator& ranks, const Block& block, const HostField& field) {
  const Box box = block.global_box();
  std::uint64_t sum = 0;
  field.visit([&](const auto& values) {
    for (std::int64_t row = 0; row < box.count(); row += box.extent(0)) {
      const std::int64_t first = block.grid.box().number_of(box.cell_numbered(row));
      for (int n = 0; n < box.extent(0); ++n) {
        sum += XXH3_64bits_withSeed(&values[row + n], sizeof(values[0]), first + n);
      }
    }
  });
  return static_cast<std::int64_t>(ranks.reduced(sum, MPI_SUM));
}

std::int64_t checksum(const std::string& text) {
  return static_cast<std::int64_t>(XXH3_64bits(text.data(), text.size()));
}

}  // namespace

CheckpointFile::CheckpointFile(const Communicator& ranks, const std::filesystem::path& path,
                               const Deck& deck, const Block& block, const SnapshotTime& when,
                               const std::string& state)
    : ranks_(ranks),
      deck_(deck),
      block_(block),
      paths_(stored_fields(deck)),
      file_(ranks, path, deck.resolved.size() + state.size()) {
  checkpoint_format.stamp(file_);
  file_.set_attribute(file_.root(), "step", when.step);
  file_.set_attribute(file_.root(), "time", when.time);
  file_.set_attribute(file_.root(), "deck", deck.resolved);
  file_.set_attribute(file_.root(), "state", state);
  file_.set_attribute(file_.root(), "checksum", checksum(deck.resolved + state));
  for (int axis = 0; axis < deck.grid.dimensions; ++axis)
    file_.add_values({axis_names[axis]}, deck.grid.axes[axis].centres());
}

void CheckpointFile::add(const HostField& values) {
  const Grid& grid = deck_.grid;
  const hid_t dataset = file_.add_dataset(
      paths_.at(added_++), hdf5::shape_of(grid.cells, grid.dimensions), deck_.run.precision);
  file_.set_attribute(dataset, "checksum", checksum(ranks_, block_, values));
  file_.write(dataset, block_.global_box(), grid.dimensions, values);
}

std::string fingerprint_of_inputs(const Deck& deck) {
  const Timeline& timeline = deck.timeline;
  // Only a date is an origin of time. This text is part of the checkpoint format.
  std::string text = std::format("{} {:.6g}", timeline.calendar.empty() ? "1" : timeline.units,
                                 timeline.extension == Extension::loop ? timeline.period : 0);
  for (const Axis& axis : deck.velocity_grid.axes)
    text += " " + joined(axis.centres(), " ", "{:.6g}");
  return std::format("{:016x}", static_cast<std::uint64_t>(checksum(text)));
}

CheckpointReader::CheckpointReader(const Communicator& ranks, const std::filesystem::path& path)
    : ranks_(ranks) {
  ranks.together([&] {
    file_ = hdf5::open_to_read(path);
    checkpoint_format.require_readable(file_, path);
    deck_ = hdf5::text_attribute(file_, "deck");
    state_ = hdf5::text_attribute(file_, "state");
    if (hdf5::integer_attribute(file_, "checksum") != checksum(deck_ + state_)) {
      throw RunError("its deck or clock fails the checksum");
    }
  });
}

void CheckpointReader::read(const std::string& path, const Block& block,
                            const HostField& values) const {
  const std::int64_t expected = ranks_.together([&] {
    const hdf5::Handle dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
    if (hdf5::shape_of(dataset) != hdf5::shape_of(block.grid.cells, block.grid.dimensions)) {
      throw RunError("'{}' has the wrong shape", path);
    }
    hdf5::read_box(dataset, block.global_box(), block.grid.dimensions, values);
    return hdf5::integer_attribute(dataset, "checksum");
  });
  if (checksum(ranks_, block, values) != expected) {
    throw SharedError(exit_failure, std::format("'{}' fails its checksum", path));
  }
}

}  // namespace footpoint
