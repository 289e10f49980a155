#include "picture/colours.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace footpoint {
namespace {

/// Ottosson's Oklab, with the hue in degrees, to sRGB.
Colour from_oklab(double lightness, double chroma, double hue) {
  const double a = chroma * std::cos(hue * std::numbers::pi / 180);
  const double b = chroma * std::sin(hue * std::numbers::pi / 180);
  const double l = std::pow(lightness + 0.3963378 * a + 0.2158038 * b, 3);
  const double m = std::pow(lightness - 0.1055613 * a - 0.0638542 * b, 3);
  const double s = std::pow(lightness - 0.0894842 * a - 1.2914855 * b, 3);
  const auto encoded = [](double light) {
    light = std::clamp(light, 0.0, 1.0);
    const double value =
        light < 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * value));
  };
  return {encoded(4.0767417 * l - 3.3077116 * m + 0.2309699 * s),
          encoded(-1.2684380 * l + 2.6097574 * m - 0.3413194 * s),
          encoded(-0.0041961 * l - 0.7034186 * m + 1.7076147 * s)};
}

}  // namespace

Colour colour_of(double share, bool diverging) {
  share = std::clamp(share, 0.0, 1.0);
  if (!diverging)
    return from_oklab(0.2 + 0.76 * share, 0.075 + 0.095 * std::sin(2.75 * share),
                      270 + 195 * share);
  const double size = std::fabs(2 * share - 1);
  return from_oklab(0.98 - 0.58 * size, 0.15 * std::sin(2 * size), share < 0.5 ? 258 : 27);
}

}  // namespace footpoint
