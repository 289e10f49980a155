#include "input/io_thread.hpp"

#include <mpi.h>

#include <condition_variable>
#include <deque>
#include <thread>

namespace footpoint {
namespace {

class Worker {
 public:
  void add(std::packaged_task<void()> job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_one();
  }

 private:
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !jobs_.empty(); })) {
      std::packaged_task<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::packaged_task<void()>> jobs_;
  std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace

std::shared_future<void> queue_io(std::function<void()> job) {
  std::packaged_task<void()> task(std::move(job));
  std::shared_future<void> done = task.get_future();
  int threading = 0;
  MPI_Query_thread(&threading);
  if (threading == MPI_THREAD_MULTIPLE) {
    static Worker worker;
    worker.add(std::move(task));
  } else {
    task();
  }
  return done;
}

}  // namespace footpoint
