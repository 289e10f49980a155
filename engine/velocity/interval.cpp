#include "velocity/interval.hpp"

#include <algorithm>
#include <numbers>

namespace footpoint {
namespace {

using std::numbers::pi;

constexpr Interval everything{-HUGE_VAL, HUGE_VAL};

Interval hull(double a, double b) {
  if (a <= b) return {a, b};
  return b < a ? Interval{b, a} : everything;
}

Interval hull(const Interval& a, const Interval& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

Interval product(const Interval& a, const Interval& b) {
  // An infinite end stands for large finite values, which 0 still annuls.
  const auto times = [](double left, double right) {
    return left == 0 || right == 0 ? 0 : left * right;
  };
  return hull(hull(times(a.low, b.low), times(a.low, b.high)),
              hull(times(a.high, b.low), times(a.high, b.high)));
}

/// For a function that is monotone in each argument.
Interval at_corners(Op op, const Interval& a, const Interval& b = {}) {
  const auto value = [&](double left, double right) {
    const double operands[3] = {left, right, 0};
    return apply(op, operands);
  };
  if (operand_count(op) == 1) return hull(value(a.low, 0), value(a.high, 0));
  return hull(hull(value(a.low, b.low), value(a.low, b.high)),
              hull(value(a.high, b.low), value(a.high, b.high)));
}

Interval absolute(const Interval& a) {
  return {a.contains(0) ? 0 : std::min(std::fabs(a.low), std::fabs(a.high)), a.magnitude()};
}

Interval nonnegative(const Interval& a) { return {std::max(a.low, 0.0), a.high}; }

/// Whether `a` holds phase + n · period for some whole n.
bool meets(const Interval& a, double phase, double period) {
  return std::ceil((a.low - phase) / period) <= std::floor((a.high - phase) / period);
}

Interval wave(Op op, const Interval& a) {
  if (!std::isfinite(a.high - a.low)) return {-1, 1};
  const double crest = op == Op::sin ? pi / 2 : 0;
  const Interval ends = at_corners(op, a);
  return {meets(a, crest + pi, 2 * pi) ? -1 : ends.low, meets(a, crest, 2 * pi) ? 1 : ends.high};
}

Interval power(const Interval& base, const Interval& exponent) {
  const double n = exponent.low;
  if (n == exponent.high && n == std::floor(n)) {
    if (std::fmod(n, 2) == 0) return at_corners(Op::power, absolute(base), exponent);
    return n < 0 && base.contains(0) ? everything : at_corners(Op::power, base, exponent);
  }
  // A negative base has a value only at whole exponents, of either sign.
  if (base.low < 0 && meets(exponent, 0, 1)) {
    const double size = at_corners(Op::power, absolute(base), exponent).high;
    return {-size, size};
  }
  return at_corners(Op::power, nonnegative(base), exponent);
}

Interval truth(bool always, bool never) { return {always ? 1.0 : 0.0, never ? 0.0 : 1.0}; }

Interval compare(Op op, const Interval& a, const Interval& b) {
  const bool apart = a.high < b.low || b.high < a.low;
  const bool same = a.low == b.high && a.high == b.low;
  switch (op) {
    case Op::less: return truth(a.high < b.low, a.low >= b.high);
    case Op::less_equal: return truth(a.high <= b.low, a.low > b.high);
    case Op::greater: return truth(a.low > b.high, a.high <= b.low);
    case Op::greater_equal: return truth(a.low >= b.high, a.high < b.low);
    case Op::equal: return truth(same, apart);
    default: return truth(apart, same);
  }
}

Interval choose(const Interval& condition, const Interval& yes, const Interval& no) {
  if (!condition.contains(0)) return yes;
  if (condition.magnitude() == 0) return no;
  return hull(yes, no);
}

}  // namespace

Interval apply(Op op, const Interval* operand) {
  const Interval& a = operand[0];
  switch (op) {
    case Op::abs: return absolute(a);
    case Op::square:
    case Op::cosh: return at_corners(op, absolute(a));
    case Op::sqrt:
    case Op::log: return at_corners(op, nonnegative(a));
    case Op::sin:
    case Op::cos: return wave(op, a);
    case Op::tan: return meets(a, pi / 2, pi) ? everything : at_corners(op, a);
    case Op::negate:
    case Op::exp:
    case Op::tanh:
    case Op::sinh:
    case Op::floor: return at_corners(op, a);
    case Op::add: return hull(a.low + operand[1].low, a.high + operand[1].high);
    case Op::subtract: return hull(a.low - operand[1].high, a.high - operand[1].low);
    case Op::multiply: return product(a, operand[1]);
    case Op::min:
    case Op::max: return at_corners(op, a, operand[1]);
    case Op::divide: return operand[1].contains(0) ? everything : at_corners(op, a, operand[1]);
    case Op::power: return power(a, operand[1]);
    case Op::atan2:
      return a.contains(0) && operand[1].low <= 0 ? Interval{-pi, pi}
                                                  : at_corners(op, a, operand[1]);
    case Op::select: return choose(a, operand[1], operand[2]);
    default: return compare(op, a, operand[1]);
  }
}

Interval range_over(const Program& program, const std::array<Interval, 4>& variables) {
  return run_program<Interval>(program, [&](const Instruction& instruction) -> Interval {
    if (instruction.op == Op::constant) return {instruction.value, instruction.value};
    return variables[instruction.variable];
  });
}

}  // namespace footpoint
