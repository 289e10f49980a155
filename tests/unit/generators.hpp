#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <format>

#include "deck/expression.hpp"

namespace footpoint::test {

inline Expression parse(const std::string& text) {
  return parse_expression(text, {"xyzt", {"period"}, [](const std::string&) { return 3.0; }});
}

/// A uniform choice in [low, high), whatever RapidCheck's current size.
inline int pick(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high));
}

inline double pick_real(double low, double high) {
  return low + (high - low) * pick(0, 1'000'003) / 1'000'003;
}

/// A random expression that can use every operation.
inline std::string random_expression(int depth) {
  static const std::vector<std::string> leaves{"x", "y", "z", "t", "0.5", "2", "-1.3", "3"};
  static const std::vector<std::string> forms{
      "({} + {})",   "({} - {})",     "({} * {})",     "({} * {})",  "({} / {})",
      "(-{})",       "({})^2",        "({})^3",        "({})^-1",    "({})^({})",
      "sin({})",     "cos({})",       "tan({})",       "tanh({})",   "sinh({})",
      "cosh({})",    "exp({})",       "log(abs({}))",  "floor({})",  "min({}, {})",
      "max({}, {})", "sqrt(abs({}))", "atan2({}, {})", "({} < {})",  "({} <= {})",
      "({} > {})",   "({} >= {})",    "({} == {})",    "({} != {})", "if({} > 0, {}, {})"};
  if (depth == 0) return leaves[pick(0, static_cast<int>(leaves.size()))];
  const std::string& form = forms[pick(0, pick(0, 2) == 0 ? 6 : static_cast<int>(forms.size()))];
  const std::string a = random_expression(depth - 1);
  const std::string b = random_expression(pick(0, depth));
  const std::string c = random_expression(0);
  return std::vformat(form, std::make_format_args(a, b, c));
}

/// The value, or NaN if any step on the way to it is not finite.
inline double strict_value(const Expression& expression, const Event& event) {
  std::vector<double> stack;
  for (const Instruction& instruction : expression.code()) {
    const std::size_t base = stack.size() - operand_count(instruction.op);
    const double value =
        base == stack.size() ? event(instruction) : apply(instruction.op, &stack[base]);
    if (!(std::fabs(value) < 1e6)) return NAN;
    stack.resize(base);
    stack.push_back(value);
  }
  return stack.back();
}

}  // namespace footpoint::test
