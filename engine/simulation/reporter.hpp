#pragma once

#include <string>

namespace footpoint {

struct Progress {
  std::int64_t step = 0;
  double time = 0;
  double fraction_done = 0;
  double cell_updates_per_second = 0;
  double seconds_left = 0;
};

/// Where a run's messages go. Every rank makes the same calls.
class Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void note(const std::string& line) = 0;
  virtual void progress(const Progress& progress) = 0;
};

}  // namespace footpoint
