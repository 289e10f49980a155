#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <format>
#include <numeric>
#include <regex>
#include <utility>

namespace footpoint {
namespace {

/// Levenshtein distance, ignoring case, with a swap of neighbours counted as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
           std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  std::vector<std::size_t> previous;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const auto before_previous = std::exchange(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], before_previous[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool matches(const std::string& text, const std::string& pattern) {
  return std::regex_match(text, std::regex(pattern, std::regex::icase));
}

std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_compared = 256;
  name = name.substr(0, longest_compared);
  // A name that continues or shortens a candidate is nearer than its count of edits suggests.
  const auto remoteness = [&](const std::string& candidate) {
    const bool shares_start = std::min(name.size(), candidate.size()) >= 3 &&
                              (name.starts_with(candidate) || candidate.starts_with(name));
    const std::size_t edits = edit_distance(name, candidate);
    return std::pair(shares_start ? std::min<std::size_t>(edits, 2) : edits, edits);
  };
  return *std::ranges::min_element(candidates, {}, remoteness);
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_list = 24;
  if (candidates.empty()) return "there are none";
  std::string text = std::format("did you mean '{}'?", nearest_name(name, candidates));
  if (candidates.size() > 1 && candidates.size() <= longest_list) {
    text += std::format(" (valid: {})", joined(candidates, ", "));
  }
  return text;
}

std::string describe_unreadable(const std::filesystem::path& file) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (fs::is_directory(file, error)) return "it is a directory";
  if (!error) return "it may not be read";
  std::vector<std::string> neighbours;
  std::error_code unlisted;
  for (const auto& entry : fs::directory_iterator(fs::absolute(file).parent_path(), unlisted)) {
    if (entry.path().extension() == file.extension()) neighbours.push_back(entry.path().filename());
  }
  if (neighbours.empty()) return error.message();
  return std::format("{}; did you mean '{}'?", error.message(),
                     nearest_name(file.filename().string(), neighbours));
}

std::string describe_bytes(double bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return std::format("{:.1f} {}", bytes, units[unit]);
}

std::string describe_shape(const Index3& cells, int dimensions) {
  return joined(std::views::take(cells.along, dimensions), " x ");
}

}  // namespace footpoint
