#pragma once

#include <string>
#include <vector>

#include "picture/colours.hpp"

namespace footpoint {

/// A white image to draw on. Pixels count from the top left, and those outside are dropped.
class Canvas {
 public:
  static constexpr int line_height = 18;

  Canvas(int width, int height);

  static int width_of(const std::string& text);

  void fill(int left, int top, int width, int height, const Colour& colour);
  /// `anchor` is the share of the text that lies left of `x`. It is centred on `y`.
  void write(const std::string& text, int x, int y, double anchor = 0);

  std::string png() const;

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

inline constexpr Colour ink{40, 40, 40};

}  // namespace footpoint
