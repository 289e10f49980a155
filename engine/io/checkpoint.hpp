#pragma once

#include "io/hdf5.hpp"
#include "io/snapshot.hpp"

namespace footpoint {

/// Takes the deck's `stored_fields` in their order.
class CheckpointFile final : public FieldFile {
 public:
  /// `state` is whatever the run needs besides its deck and those fields.
  CheckpointFile(const Communicator& ranks, const std::filesystem::path& path, const Deck& deck,
                 const Block& block, const SnapshotTime& when, const std::string& state);

  void add(const HostField& values) override;
  void finish() override { file_.finish(); }

 private:
  const Communicator& ranks_;
  const Deck& deck_;
  const Block& block_;
  std::vector<std::string> paths_;
  ParallelFile file_;
  std::size_t added_ = 0;
};

/// A digest of what a deck took from its files, but for the values: the grid and the origin of
/// time.
std::string fingerprint_of_inputs(const Deck& deck);

/// Reads a checkpoint on any number of ranks. Every method is collective, and throws a SharedError
/// whose status is exit_failure if the file is damaged.
class CheckpointReader {
 public:
  CheckpointReader(const Communicator& ranks, const std::filesystem::path& path);

  const std::string& deck() const { return deck_; }
  const std::string& state() const { return state_; }

  void read(const std::string& path, const Block& block, const HostField& values) const;

 private:
  const Communicator& ranks_;
  hdf5::Handle file_;
  std::string deck_;
  std::string state_;
};

}  // namespace footpoint
