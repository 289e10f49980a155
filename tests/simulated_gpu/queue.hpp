#pragma once

#include <deque>
#include <functional>
#include <random>
#include <set>

#include "simulated_gpu/memory.hpp"

namespace simulated_gpu {

/// A stream. Most work runs as late as it may, and some at once, so a missing wait shows.
class Queue {
 public:
  struct Mark {
    Queue* queue = nullptr;
    std::size_t jobs = 0;

    void reach() const {
      static int depth = 0;
      if (queue->started_ >= jobs) return;
      if (depth++ == 0) open_device_memory(true);
      for (; queue->started_ < jobs; queue->waiting_.pop_front()) {
        ++queue->started_;
        queue->waiting_.front()();
      }
      if (--depth == 0) open_device_memory(false);
    }
  };

  Queue() { all().insert(this); }
  ~Queue() { all().erase(this); }
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  Mark mark() { return {this, started_ + waiting_.size()}; }

  void add(std::function<void()> job) {
    static std::minstd_rand dice;
    waiting_.push_back(std::move(job));
    if (dice() % 16 == 0) mark().reach();
  }

  static void finish_all() {
    for (Queue* queue : all()) queue->mark().reach();
  }

 private:
  static std::set<Queue*>& all() {
    static std::set<Queue*> queues;
    return queues;
  }

  std::deque<std::function<void()>> waiting_;
  std::size_t started_ = 0;
};

}  // namespace simulated_gpu
