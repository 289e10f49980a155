#include "io/history.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "io/atomic_file.hpp"

namespace footpoint {
namespace {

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
    : path_(std::move(path)), flushed_(std::chrono::steady_clock::now()) {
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
  pending_ += fmt::format("{},{}\n", step, fmt::join(values, ","));
  if (std::chrono::steady_clock::now() - flushed_ > flush_interval) flush();
}

void History::flush() {
  if (!pending_.empty()) extend_text_file(path_, pending_);
  pending_.clear();
  flushed_ = std::chrono::steady_clock::now();
}

}  // namespace footpoint
