#pragma once

#include <chrono>

#include "footpoint/types.hpp"

namespace footpoint {

/// Standard output. A terminal gets one progress line that is redrawn; a log gets plain lines.
class Console final : public Reporter {
 public:
  /// A console that does not speak serves the ranks other than the root.
  explicit Console(bool speaks);
  ~Console() override { erase_progress(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void note(const std::string& line) override;
  void progress(const Progress& progress) override;

 private:
  void erase_progress();

  bool speaks_;
  bool terminal_;
  bool progress_shown_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace footpoint
