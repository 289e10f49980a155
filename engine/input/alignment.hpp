#pragma once

#include "deck/deck.hpp"
#include "input/variable_shape.hpp"

namespace footpoint {

/// How one cell's value follows from a variable's along one axis: own + weight (other - own).
struct Tap {
  static constexpr int wall = -1;  ///< an index that stands for the value 0

  int own = 0;
  int other = 0;
  double weight = 0;
};

struct Alignment {
  std::vector<Tap> taps;  ///< for each cell
  bool staggered = false;
};

/// Matches a variable to the velocity's grid if it is a component, and else to the tracers'.
/// Throws InputError if it lies on neither.
Alignment align(const Deck& deck, const FileVariable& source, const VariableShape& shape, int axis);

}  // namespace footpoint
