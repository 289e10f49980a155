#include "io/history.hpp"

#include <charconv>
#include <format>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "io/atomic_file.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds flush_interval{10};

std::string heading(const std::vector<std::string>& columns) {
  std::ostringstream line;
  line << "step";
  for (const std::string& column : columns) {
    if (column.find_first_of(",\"") == std::string::npos) {
      line << ',' << column;
    } else {
      line << ',' << std::quoted(column, '"', '"');
    }
  }
  return line.str() + '\n';
}

}  // namespace

History::History(std::filesystem::path path, const std::vector<std::string>& columns,
                 std::int64_t last_kept_step)
    : path_(std::move(path)), next_flush_(Clock::now() + flush_interval) {
  std::string text = heading(columns);
  std::ifstream earlier(path_);
  for (std::string line; std::getline(earlier, line);) {
    std::int64_t step = 0;
    const bool is_row =
        std::from_chars(line.data(), line.data() + line.size(), step).ec == std::errc{};
    if (is_row && step <= last_kept_step) text += line + '\n';
  }
  write_text_file(path_, text);
}

void History::add(std::int64_t step, const std::vector<double>& values) {
  pending_ += std::format("{},{}\n", step, joined(values, ","));
  if (Clock::now() > next_flush_) flush();
}

void History::flush() {
  const auto started = Clock::now();
  if (!pending_.empty()) extend_text_file(path_, pending_);
  pending_.clear();
  // The whole file is copied, so a long one waits longer: it takes at most 1% of the time.
  next_flush_ = started + std::max<Clock::duration>(flush_interval, 100 * (Clock::now() - started));
}

}  // namespace footpoint
