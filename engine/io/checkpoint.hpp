#pragma once

#include "io/hdf5.hpp"
#include "io/snapshot.hpp"

namespace footpoint {

inline constexpr const char* checkpoint_format = "footpoint checkpoint";
inline constexpr const char* checkpoint_group = "tracers";

/// Collective. `state` is whatever the run needs besides its deck and its tracers.
void write_checkpoint(const Communicator& ranks, const std::filesystem::path& path,
                      const Deck& deck, const Block& block, const SnapshotTime& when,
                      const std::string& state, const TracerReader& tracer);

/// Reads a checkpoint on any number of ranks. Every method is collective, and throws a SharedError
/// whose status is exit_failure if the file is damaged.
class CheckpointReader {
 public:
  CheckpointReader(const Communicator& ranks, const std::filesystem::path& path);

  const std::string& deck() const { return deck_; }
  const std::string& state() const { return state_; }

  void read(const std::string& tracer, const Block& block, HostField& values) const;

 private:
  const Communicator& ranks_;
  hdf5::Handle file_;
  std::string deck_;
  std::string state_;
};

}  // namespace footpoint
