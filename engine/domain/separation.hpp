#pragma once

#include "deck/expression.hpp"

namespace footpoint {

/// An expression in the shape of a Formula.
struct Separation {
  struct Table {
    Expression expression;  ///< of one coordinate and time
    int axis;
  };

  int terms = 0;
  int flat_terms = 0;
  std::vector<Table> tables;
  std::vector<Instruction> remainder;
};

/// Rewrites as much of `expression` as it can as a sum of products of one-coordinate factors.
Separation separate(const Expression& expression, int dimensions);

}  // namespace footpoint
