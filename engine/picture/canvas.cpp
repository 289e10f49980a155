#include "picture/canvas.hpp"

#include <algorithm>

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_easy_font.h>
#include <stb_image_write.h>

#include "support/errors.hpp"

namespace footpoint {
namespace {

constexpr int font_scale = 2;

/// The font has ASCII alone.
std::string printable(std::string text) {
  std::erase_if(text, [](unsigned char c) { return (c & 0xC0) == 0x80; });
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return text;
}

}  // namespace

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(width * height, {255, 255, 255}) {}

int Canvas::width_of(const std::string& text) {
  return font_scale * stb_easy_font_width(printable(text).data());
}

void Canvas::fill(int left, int top, int width, int height, const Colour& colour) {
  for (int y = std::max(0, top); y < std::min(height_, top + height); ++y) {
    for (int x = std::max(0, left); x < std::min(width_, left + width); ++x)
      pixels_[y * width_ + x] = colour;
  }
}

void Canvas::write(const std::string& text, int x, int y, double anchor) {
  constexpr int most_strokes = 16;  // of a letter
  struct Corner {
    float x, y, z, colour;
  };
  std::vector<std::array<Corner, 4>> strokes(most_strokes * (text.size() + 1));
  strokes.resize(stb_easy_font_print(0, 0, printable(text).data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes[0]))));
  x -= static_cast<int>(anchor * width_of(text));
  const auto pixels = [](float length) { return font_scale * static_cast<int>(length); };
  for (const auto& [first, second, opposite, last] : strokes) {
    fill(x + pixels(first.x), y - line_height / 2 + 2 + pixels(first.y),
         pixels(opposite.x - first.x), pixels(opposite.y - first.y), ink);
  }
}

std::string Canvas::png() const {
  std::string bytes;
  const auto append = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<char*>(data), size);
  };
  if (stbi_write_png_to_func(append, &bytes, width_, height_, sizeof(Colour), pixels_.data(), 0) ==
      0)
    throw RunError("there is no memory for a picture");
  return bytes;
}

}  // namespace footpoint
