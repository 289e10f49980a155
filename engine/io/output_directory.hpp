#pragma once

#include <optional>
#include <vector>

#include "io/atomic_file.hpp"

namespace footpoint {

std::string snapshot_name(std::size_t index);
std::string picture_name(const std::string& name, std::size_t index);
std::string checkpoint_name(std::int64_t step);
inline constexpr const char* series_name = "series.xmf";
inline constexpr const char* history_name = "history.csv";
inline constexpr const char* summary_name = "summary.json";
inline constexpr const char* stop_name = "STOP";

/// The directory of a run, as one rank looks after it. Only Footpoint's own files are touched.
class OutputDirectory {
 public:
  /// Changes nothing.
  explicit OutputDirectory(std::filesystem::path path);
  ~OutputDirectory();
  OutputDirectory(const OutputDirectory&) = delete;
  OutputDirectory& operator=(const OutputDirectory&) = delete;

  bool holds_results() const;
  /// Whether `file` is one of the results here.
  bool owns(const std::filesystem::path& file) const;
  /// Newest first.
  std::vector<std::int64_t> checkpoint_steps() const;

  /// Creates the directory and keeps other runs out of it for as long as this process lives.
  /// Returns false if its file system has no locks.
  bool claim();

  /// Whether there is a stop file, which this removes.
  bool take_stop_request() const;

  void remove_results() const;
  /// Removes what was written after a checkpoint that had seen `snapshots` snapshots.
  void remove_after(std::int64_t step, std::size_t snapshots) const;
  void keep_newest_checkpoints(std::size_t count) const;

 private:
  std::filesystem::path path_;
  std::optional<Descriptor> lock_;
  bool locked_ = false;
};

}  // namespace footpoint
