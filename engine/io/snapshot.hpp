#pragma once

#include "deck/deck.hpp"
#include "io/parallel_file.hpp"

namespace footpoint {

struct SnapshotTime {
  std::int64_t step;
  double time;
};

/// An HDF5 file that is also a netCDF-4 file. It takes the deck's output fields in their order.
class SnapshotFile final : public FieldFile {
 public:
  SnapshotFile(const Communicator& ranks, const std::filesystem::path& path, const Deck& deck,
               const Block& block, const SnapshotTime& when);

  void add(const HostField& values) override;
  void finish() override { file_.finish(); }

 private:
  const Deck& deck_;
  const Block& block_;
  ParallelFile file_;
  std::vector<hid_t> scales_;
  std::size_t added_ = 0;
};

}  // namespace footpoint
