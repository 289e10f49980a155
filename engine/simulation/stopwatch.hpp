#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>

namespace footpoint {

/// Shares wall time among named phases. Exactly one phase runs at any moment.
class Stopwatch {
 public:
  explicit Stopwatch(std::string phase) : phase_(std::move(phase)) {}

  /// Returns the phase that was running.
  std::string switch_to(std::string phase) {
    const double now = elapsed();
    seconds_[phase_] += now - std::exchange(switched_, now);
    return std::exchange(phase_, std::move(phase));
  }

  template <class Work>
  void during(const std::string& phase, const Work& work) {
    std::string outer = switch_to(phase);
    work();
    switch_to(std::move(outer));
  }

  const std::map<std::string, double>& seconds() {
    switch_to(phase_);
    return seconds_;
  }

  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

 private:
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::string phase_;
  double switched_ = 0;
  std::map<std::string, double> seconds_;
};

}  // namespace footpoint
