#pragma once

#include <optional>
#include <string>

namespace footpoint {

/// How many of `to` make one of `from`, by UDUNITS. Nothing if they do not measure the same thing.
std::optional<double> conversion(const std::string& from, const std::string& to);

/// Whether this is how files say that a quantity has no units.
bool is_unitless(const std::string& units);

}  // namespace footpoint
