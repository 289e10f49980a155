#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace footpoint {

/// history.csv, as one rank writes it. Rows gather in memory, and reach the file every few seconds.
class History {
 public:
  /// The first column is the step, and `columns` names the rest. Rows of an existing file are kept
  /// up to `last_kept_step`.
  History(std::filesystem::path path, const std::vector<std::string>& columns,
          std::int64_t last_kept_step);

  void add(std::int64_t step, const std::vector<double>& values);
  void flush();

 private:
  std::filesystem::path path_;
  std::string pending_;
  std::chrono::steady_clock::time_point next_flush_;
};

}  // namespace footpoint
