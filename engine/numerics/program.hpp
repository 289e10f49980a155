#pragma once

#include "numerics/packs.hpp"

namespace footpoint {

/// Ordered by the number of operands.
enum class Op : std::uint8_t {
  // clang-format off
  constant, variable, tracer, table,
  negate, square, abs, sqrt, exp, log, sin, cos, tan, tanh, cosh, sinh, floor,
  add, subtract, multiply, divide, power, min, max, atan2,
  less, less_equal, greater, greater_equal, equal, not_equal,
  select
  // clang-format on
};

FOOTPOINT_INLINE int operand_count(Op op) {
  if (op <= Op::table) return 0;
  if (op <= Op::floor) return 1;
  return op == Op::select ? 3 : 2;
}

/// Variables 0, 1 and 2 are x, y and z.
inline constexpr int time_variable = 3;
inline constexpr int program_stack_size = 64;

struct Instruction {
  Op op = Op::constant;
  std::uint8_t variable = 0;  ///< for a table, its axis
  int table = 0;              ///< or the number of a tracer
  double value = 0;

  bool operator==(const Instruction&) const = default;
};

/// An expression in postfix order.
struct Program {
  const Instruction* code = nullptr;
  int length = 0;
};

FOOTPOINT_INLINE double apply(Op op, const double* operand) {
  const double a = operand[0];
  switch (op) {
    case Op::negate: return -a;
    case Op::square: return a * a;
    case Op::abs: return std::fabs(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::tan: return std::tan(a);
    case Op::tanh: return std::tanh(a);
    case Op::cosh: return std::cosh(a);
    case Op::sinh: return std::sinh(a);
    case Op::floor: return std::floor(a);
    case Op::add: return a + operand[1];
    case Op::subtract: return a - operand[1];
    case Op::multiply: return a * operand[1];
    case Op::divide: return a / operand[1];
    case Op::power: return std::pow(a, operand[1]);
    // Unlike fmin and fmax, these pass a NaN on.
    case Op::min: return a <= operand[1] || std::isnan(a) ? a : operand[1];
    case Op::max: return a >= operand[1] || std::isnan(a) ? a : operand[1];
    case Op::atan2: return std::atan2(a, operand[1]);
    case Op::less: return a < operand[1] ? 1 : 0;
    case Op::less_equal: return a <= operand[1] ? 1 : 0;
    case Op::greater: return a > operand[1] ? 1 : 0;
    case Op::greater_equal: return a >= operand[1] ? 1 : 0;
    case Op::equal: return a == operand[1] ? 1 : 0;
    case Op::not_equal: return a != operand[1] ? 1 : 0;
    case Op::select: return a != 0 ? operand[1] : operand[2];
    default: return a;
  }
}

template <Pack Wide>
[[gnu::flatten]] Wide apply(Op op, const Wide* operand) {
  const auto in_each_lane = [&](Op known) {
    return Wide::generate([&](int lane) {
      double numbers[3]{};
      for (int n = 0; n < operand_count(known); ++n) numbers[n] = operand[n][lane];
      return apply(known, numbers);
    });
  };
  // Where the operation is a constant, the loop over the lanes compiles to one instruction.
  switch (op) {
    case Op::square: return in_each_lane(Op::square);
    case Op::sqrt: return in_each_lane(Op::sqrt);
    case Op::add: return in_each_lane(Op::add);
    case Op::subtract: return in_each_lane(Op::subtract);
    case Op::multiply: return in_each_lane(Op::multiply);
    case Op::divide: return in_each_lane(Op::divide);
    default: return in_each_lane(op);
  }
}

/// Runs a program in any arithmetic that has `apply`. `load` gives the value of an instruction
/// that takes no operand.
template <class Value, class Load>
FOOTPOINT_INLINE Value run_program(const Program& program, const Load& load) {
  Value stack[program_stack_size];
  stack[0] = Value{};
  int depth = 0;
  for (int n = 0; n < program.length; ++n) {
    const Instruction instruction = program.code[n];
    const int operands = operand_count(instruction.op);
    depth -= operands;
    stack[depth] = operands == 0 ? load(instruction) : apply(instruction.op, &stack[depth]);
    ++depth;
  }
  return stack[0];
}

/// A place and a time at which to evaluate a program.
struct Event {
  double variable[4]{};

  FOOTPOINT_INLINE double operator()(const Instruction& instruction) const {
    return instruction.op == Op::constant ? instruction.value : variable[instruction.variable];
  }
};

}  // namespace footpoint
