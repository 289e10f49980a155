#include "deck/expression.hpp"

#include <algorithm>

namespace footpoint {

bool Expression::uses(int variable) const {
  return std::ranges::any_of(code_, [&](const Instruction& instruction) {
    return instruction.op == Op::variable && instruction.variable == variable;
  });
}

std::optional<double> Expression::constant() const {
  if (code_.size() == 1 && code_[0].op == Op::constant) return code_[0].value;
  return std::nullopt;
}

Expression combined(const Expression& left, Op op, const Expression& right) {
  if (op == Op::multiply && left.constant() == 1.0) return right;
  if ((op == Op::multiply || op == Op::divide) && right.constant() == 1.0) return left;
  std::vector<Instruction> code = left.code();
  code.insert(code.end(), right.code().begin(), right.code().end());
  code.push_back({.op = op});
  return Expression(std::move(code));
}

Expression substituted(const Expression& expression, int variable, double origin, int direction) {
  if (origin == 0 && direction == 1) return expression;
  std::vector<Instruction> code;
  for (const Instruction& instruction : expression.code()) {
    const bool replaced = instruction.op == Op::variable && instruction.variable == variable;
    if (replaced) code.push_back({.value = origin});
    code.push_back(instruction);
    if (replaced) code.push_back({.op = direction > 0 ? Op::add : Op::subtract});
  }
  return Expression(std::move(code));
}

}  // namespace footpoint
