#include "io/disk_guard.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <condition_variable>
#include <cstring>
#include <format>
#include <print>

#include "io/atomic_file.hpp"
#include "support/errors.hpp"

namespace footpoint {

DiskGuard::DiskGuard(const Communicator& ranks, std::filesystem::path path)
    : ranks_(ranks), path_(std::move(path)) {}

void DiskGuard::reserve(std::uint64_t bytes) {
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
    throw RunError("{}", std::strerror(EFBIG));
  const Descriptor file(temporary_for(path_), O_WRONLY | O_CREAT);
  if (fallocate(file.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes)) == 0) return;
  if (errno != EOPNOTSUPP && errno != ENOSYS) throw RunError("{}", std::strerror(errno));
  const std::lock_guard lock(mutex_);
  probing_ = ranks_.size() > 1;
  start_watching();
}

void DiskGuard::probe() {
  if (!probing_ || !reason_.empty()) return;
  const std::filesystem::path name = path_.parent_path() / ".footpoint.probe";
  const std::string block(4096, 'x');
  const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || write(file, block.data(), block.size()) < 0 ||
      (fsync(file) != 0 && errno != EINVAL))
    reason_ = std::strerror(errno);
  if (file >= 0) close(file);
  unlink(name.c_str());
}

void DiskGuard::check() {
  const std::lock_guard lock(mutex_);
  probe();
  if (!reason_.empty()) throw RunError("{}", reason_);
}

std::string DiskGuard::fail(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  // The probe knows the cause, which HDF5 does not.
  probe();
  if (reason_.empty()) reason_ = reason;
  start_watching();
  return std::format("cannot write {}: {}", path_.string(), reason_);
}

void DiskGuard::start_watching() {
  if (watcher_.joinable() || ranks_.size() == 1) return;
  watcher_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any timer;
    std::unique_lock lock(mutex_);
    for (int seconds_left = 5; seconds_left > 0; seconds_left -= reason_.empty() ? 0 : 1) {
      timer.wait_for(lock, stop, std::chrono::seconds(1), [] { return false; });
      if (stop.stop_requested()) return;
      probe();
    }
    unlink(temporary_for(path_).c_str());
    std::println(stderr, "footpoint: rank {}: cannot write {}: {}", ranks_.rank(), path_.string(),
                 reason_);
    MPI_Abort(ranks_.handle(), exit_failure);
  });
}

}  // namespace footpoint
