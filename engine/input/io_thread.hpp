#pragma once

#include <functional>
#include <future>

namespace footpoint {

/// HDF5, and netCDF above it, are not thread-safe, so once a run has started one thread makes all
/// their calls, in the order given. Without MPI_THREAD_MULTIPLE, each job runs at once, in line.
std::shared_future<void> queue_io(std::function<void()> job);

/// Waits for the job, and passes on what it throws.
inline void run_io(std::function<void()> job) { queue_io(std::move(job)).get(); }

inline bool is_ready(const std::shared_future<void>& job) {
  return job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace footpoint
