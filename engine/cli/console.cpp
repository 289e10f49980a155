#include "cli/console.hpp"

#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <format>
#include <iostream>

namespace footpoint {
namespace {

constexpr std::chrono::milliseconds redraw_interval{100};
constexpr std::chrono::milliseconds log_interval{30'000};
constexpr const char* erase_line = "\r\033[K";

/// mpirun gives its ranks a pseudo-terminal for output, but not for errors, even when it writes to
/// a file itself. Then what counts is where the launcher's output goes.
bool writes_to_terminal() {
  if (isatty(STDOUT_FILENO) == 0) return false;
  if (isatty(STDERR_FILENO) != 0) return true;
  std::error_code unknown;
  const std::string target =
      std::filesystem::read_symlink(std::format("/proc/{}/fd/1", getppid()), unknown);
  return target.starts_with("/dev/pts/") || target.starts_with("/dev/tty");
}

std::string describe_duration(double seconds) {
  const long long whole = std::llround(std::fmin(seconds, 1e9));
  return std::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

Console::Console(bool speaks)
    : speaks_(speaks),
      terminal_(writes_to_terminal()),
      next_progress_(std::chrono::steady_clock::now() + (terminal_ ? 0 : 1) * log_interval) {}

void Console::note(const std::string& line) {
  erase_progress();
  if (speaks_) std::cout << line << '\n' << std::flush;
}

void Console::progress(const Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (!speaks_ || now < next_progress_) return;
  next_progress_ = now + (terminal_ ? redraw_interval : log_interval);
  const std::string line =
      std::format("{:3.0f}%  step {}, t = {:.6g}, {:.3g} cells/s, {} left",
                  100 * progress.fraction_done, progress.step, progress.time,
                  progress.cell_updates_per_second, describe_duration(progress.seconds_left));
  if (!terminal_) return note(line);
  std::cout << erase_line << line << std::flush;
  progress_shown_ = true;
}

void Console::erase_progress() {
  if (progress_shown_) std::cout << erase_line << std::flush;
  progress_shown_ = false;
}

}  // namespace footpoint
