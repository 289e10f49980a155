#pragma once

#include <filesystem>
#include <mutex>
#include <thread>

#include "domain/communicator.hpp"

namespace footpoint {

/// Makes a full disk a clear error for one file. Under MPI-IO it is none: a short write counts as
/// whole, and a rank whose write fails may leave a collective call in which the others wait for
/// ever.
class DiskGuard {
 public:
  /// Guards the temporary name of `path`.
  DiskGuard(const Communicator& ranks, std::filesystem::path path);

  /// For the root. Claims room for `bytes` in all. Where the file system cannot, it starts to
  /// probe.
  void reserve(std::uint64_t bytes);
  /// Throws if a probe finds, or has found, that the disk takes no more.
  void check();
  /// Notes a failure and returns its message. Unless this is destroyed soon, it aborts the job.
  std::string fail(const std::string& reason);

 private:
  void start_watching();
  void probe();

  const Communicator& ranks_;
  std::filesystem::path path_;
  std::mutex mutex_;
  bool probing_ = false;
  std::string reason_;
  std::jthread watcher_;
};

}  // namespace footpoint
