#pragma once

#include <filesystem>
#include <format>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "numerics/box.hpp"

namespace footpoint {

inline constexpr std::string_view axis_names = "xyz";
inline constexpr std::string_view component_names = "uvw";

/// The items in the format `each`, with `separator` between them.
template <std::ranges::input_range Items>
std::string joined(const Items& items, std::string_view separator,
                   std::format_string<const std::ranges::range_value_t<Items>&> each = "{}") {
  std::string text;
  std::string_view gap;
  for (const auto& item : items) {
    text += std::exchange(gap, separator);
    std::format_to(std::back_inserter(text), each, item);
  }
  return text;
}

/// Whether all of `text` fits a regular expression, in any case of letters.
bool matches(const std::string& text, const std::string& pattern);

/// The candidate with the fewest edits from `name`. There must be at least one.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

/// "did you mean 'cfl'? (valid: cfl, dt, end)"
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

/// Why a file could not be opened: the system's reason, and the nearest name beside it.
std::string describe_unreadable(const std::filesystem::path& file);

/// "1.5 GiB"
std::string describe_bytes(double bytes);

/// "64 x 32"
std::string describe_shape(const Index3& cells, int dimensions);

}  // namespace footpoint
