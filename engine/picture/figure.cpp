#include "picture/figure.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "picture/canvas.hpp"

namespace footpoint {
namespace {

constexpr int longest_side = 800;
constexpr int tick_length = 5;
constexpr int gap = 12;

/// A range of numbers laid along some pixels.
struct Scale {
  double value_at(int pixel) const { return low + (high - low) * (pixel + 0.5) / pixels; }
  int pixel_of(double value) const {
    return std::clamp(static_cast<int>((value - low) / (high - low) * pixels), 0, pixels - 1);
  }

  double low;
  double high;
  int pixels = 1;
};

struct Tick {
  int pixel;
  std::string label;
};

/// Round numbers, at least `spacing` pixels apart.
std::vector<Tick> ticks_of(const Scale& scale, int spacing) {
  const double least =
      std::fabs(scale.high - scale.low) * std::min(0.5, 1.0 * spacing / scale.pixels);
  const double decade = std::pow(10, std::floor(std::log10(least)));
  double step = decade;
  for (const double factor : {2, 5, 10}) step = step < least ? factor * decade : step;
  const auto [low, high] = std::minmax(scale.low, scale.high);
  const int digits =
      static_cast<int>(std::clamp(std::log10(std::max(-low, high) / step) + 2, 4.0, 15.0));
  const auto last = std::llround(std::floor(high / step + 1e-6));
  std::vector<Tick> ticks;
  for (auto n = std::llround(std::ceil(low / step - 1e-6)); n <= last; ++n)
    ticks.push_back({scale.pixel_of(n * step), std::format("{:.{}g}", n * step, digits)});
  return ticks;
}

int widest(const std::vector<Tick>& ticks) {
  int width = 0;
  for (const Tick& tick : ticks) width = std::max(width, Canvas::width_of(tick.label));
  return width;
}

Scale scale_of(const Figure::Side& side) {
  const std::vector<double>& at = side.centres;
  if (at.size() == 1)
    return {at[0] - 0.5 - std::fabs(at[0]) / 100, at[0] + 0.5 + std::fabs(at[0]) / 100};
  return {at[0] - (at[1] - at[0]) / 2, at.back() + (at.back() - at[at.size() - 2]) / 2};
}

/// The cell nearest to each pixel.
std::vector<std::size_t> cells_along(const Figure::Side& side, const Scale& scale) {
  std::vector<double> faces;
  for (std::size_t n = 1; n < side.centres.size(); ++n)
    faces.push_back((side.centres[n - 1] + side.centres[n]) / 2);
  std::vector<std::size_t> cells(scale.pixels);
  for (int pixel = 0; pixel < scale.pixels; ++pixel)
    cells[pixel] = std::ranges::upper_bound(faces, scale.value_at(pixel)) - faces.begin();
  return cells;
}

/// From the top down. Values of both signs get a scale that is even about 0.
Scale colour_scale(const Figure& figure, int pixels) {
  if (figure.range) return {(*figure.range)[1], (*figure.range)[0], pixels};
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double value : figure.values) {
    low = std::isfinite(value) ? std::min(low, value) : low;
    high = std::isfinite(value) ? std::max(high, value) : high;
  }
  if (low > high) low = high = 0;
  const double size = std::max(-low, high);
  if (size < 1e-300) return {1, 0, pixels};
  if (std::min(-low, high) > 0.3 * size) return {size, -size, pixels};
  return {high - low > 1e-12 * size ? high : low + size, low, pixels};
}

std::string label_of(const Figure::Side& side) {
  return side.units.empty() ? side.name : std::format("{} ({})", side.name, side.units);
}

void frame(Canvas& canvas, int left, int top, int width, int height) {
  canvas.fill(left - 1, top - 1, width + 2, height + 2, ink);
}

}  // namespace

std::string draw(const Figure& figure) {
  constexpr double most_stretch = 5;
  constexpr int bar_width = 18;
  constexpr int line = Canvas::line_height + 6;
  Scale across = scale_of(figure.horizontal);
  Scale down = scale_of(figure.vertical);
  // The shape is true, unless the two axes cannot be compared.
  const double shape = figure.horizontal.units.substr(0, 7) == figure.vertical.units.substr(0, 7)
                           ? (across.high - across.low) / (down.high - down.low)
                           : 2;
  const double aspect = std::clamp(shape, 1 / most_stretch, most_stretch);
  across.pixels = static_cast<int>(longest_side * std::min(1.0, aspect));
  down.pixels = static_cast<int>(longest_side / std::max(1.0, aspect));
  if (!figure.vertical.points_down) std::swap(down.low, down.high);
  const Scale colours = colour_scale(figure, down.pixels);
  const auto colour = [&](double value) {
    return colour_of((value - colours.high) / (colours.low - colours.high),
                     colours.low == -colours.high);
  };

  const std::vector<Tick> rows = ticks_of(down, 50);
  const std::vector<Tick> shades = ticks_of(colours, 50);
  const int left = 2 * gap + std::max(widest(rows), 2 * gap);
  const int top = gap + 3 * line;
  const int bar = left + across.pixels + 2 * gap;
  const int bottom = top + down.pixels;
  const int heading = std::min(
      longest_side, std::max(Canvas::width_of(figure.title), Canvas::width_of(figure.subtitle)));
  Canvas canvas(std::max(bar + bar_width + gap + widest(shades), left + heading) + gap,
                bottom + 2 * line + gap);

  frame(canvas, left, top, across.pixels, down.pixels);
  frame(canvas, bar, top, bar_width, down.pixels);
  const std::vector<std::size_t> column_of = cells_along(figure.horizontal, across);
  const std::vector<std::size_t> row_of = cells_along(figure.vertical, down);
  for (int y = 0; y < down.pixels; ++y) {
    for (int x = 0; x < across.pixels; ++x) {
      const double value =
          figure.values[row_of[y] * figure.horizontal.centres.size() + column_of[x]];
      const std::uint8_t hatch = (x + y) % 8 < 2 ? 120 : 165;
      canvas.fill(left + x, top + y, 1, 1,
                  std::isnan(value) ? Colour{hatch, hatch, hatch} : colour(value));
    }
    canvas.fill(bar, top + y, bar_width, 1, colour(colours.value_at(y)));
  }

  canvas.write(figure.title, left, gap + line / 3);
  canvas.write(figure.subtitle, left, gap + line + line / 3);
  canvas.write(label_of(figure.vertical), gap, top - line * 2 / 3);
  canvas.write(label_of(figure.horizontal), left + across.pixels / 2, bottom + line * 7 / 4, 0.5);
  for (const auto& [x, label] : ticks_of(across, widest(ticks_of(across, 70)) + 3 * gap)) {
    canvas.fill(left + x, bottom, 1, tick_length, ink);
    canvas.write(label, left + x, bottom + line * 3 / 4, 0.5);
  }
  for (const auto& [y, label] : rows) {
    canvas.fill(left - tick_length, top + y, tick_length, 1, ink);
    canvas.write(label, left - gap, top + y, 1);
  }
  for (const auto& [y, label] : shades) {
    canvas.fill(bar + bar_width, top + y, tick_length, 1, ink);
    canvas.write(label, bar + bar_width + gap, top + y);
  }
  return canvas.png();
}

}  // namespace footpoint
