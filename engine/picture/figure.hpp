#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace footpoint {

/// Values on a plane, with what it takes to label them.
struct Figure {
  struct Side {
    std::string name;
    std::string units;
    std::vector<double> centres;  ///< ascending, and maybe uneven
    bool points_down = false;
  };

  std::string title;
  std::string subtitle;
  Side horizontal;
  Side vertical;
  std::vector<double> values;  ///< row after row; NaN in land and obstacles
  std::optional<std::array<double, 2>> range;
};

/// A PNG image, with axes and a colour scale.
std::string draw(const Figure& figure);

}  // namespace footpoint
