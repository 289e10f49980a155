#pragma once

#include <array>
#include <cstdint>

namespace footpoint {

using Colour = std::array<std::uint8_t, 3>;

/// The colour of a `share` from 0 to 1. Equal steps are equal steps of lightness in Oklab: upwards
/// from dark blue to yellow or, if `diverging`, down from white to blue and to red.
Colour colour_of(double share, bool diverging);

}  // namespace footpoint
