#include "domain/separation.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace footpoint {
namespace {

using Term = std::array<Expression, 3>;

/// A sub-expression, as terms plus a rest that does not separate.
struct Part {
  std::size_t begin = 0;  ///< of its instructions
  unsigned axes = 0;      ///< a bit for each coordinate that it uses
  std::vector<Term> terms;
  std::optional<Expression> rest;

  bool is_product() const { return terms.size() == 1 && !rest; }
};

int only_axis(unsigned axes) { return axes == 0 ? 0 : std::countr_zero(axes); }

Expression negated(const Expression& expression) {
  return combined(expression, Op::multiply, Expression(-1.0));
}

void negate(Part& part) {
  for (Term& term : part.terms) term[0] = negated(term[0]);
  if (part.rest) part.rest = negated(*part.rest);
}

/// Sets the terms of `result` from its operands, if the operation keeps them separate.
bool distribute(Op op, std::span<Part> operand, Part& result) {
  if (op == Op::multiply && !operand[0].rest && !operand[1].is_product()) {
    std::swap(operand[0], operand[1]);
  }
  if (op == Op::negate) negate(operand[0]);
  if (op == Op::subtract) negate(operand[1]);
  result.terms = std::move(operand[0].terms);
  result.rest = std::move(operand[0].rest);

  if (op == Op::add || op == Op::subtract) {
    result.terms.insert(result.terms.end(), operand[1].terms.begin(), operand[1].terms.end());
    if (const auto& rest = operand[1].rest) {
      result.rest = result.rest ? combined(*result.rest, Op::add, *rest) : *rest;
    }
    return true;
  }
  // Only one side of a product may be a sum: expanding both could cancel digits.
  if ((op == Op::multiply || op == Op::divide) && !result.rest && operand[1].is_product()) {
    for (Term& term : result.terms) {
      for (int axis = 0; axis < 3; ++axis) {
        term[axis] = combined(term[axis], op, operand[1].terms[0][axis]);
      }
    }
    return true;
  }
  return op == Op::negate;
}

Expression slice(const std::vector<Instruction>& code, std::size_t begin, std::size_t end) {
  const auto first = code.begin() + static_cast<std::ptrdiff_t>(begin);
  return Expression(std::vector(first, first + static_cast<std::ptrdiff_t>(end - begin)));
}

/// Walks the postfix code, calling `visit(end, operands, result)` as each sub-expression ends.
template <class Visit>
Part walk(const std::vector<Instruction>& code, const Visit& visit) {
  std::vector<Part> stack;
  for (std::size_t n = 0; n < code.size(); ++n) {
    const auto operands = std::span(stack).last(operand_count(code[n].op));
    Part result;
    result.begin = operands.empty() ? n : operands[0].begin;
    if (code[n].op == Op::variable && code[n].variable != time_variable) {
      result.axes = 1U << code[n].variable;
    }
    if (code[n].op == Op::tracer) result.axes = 0b111;
    for (const Part& operand : operands) result.axes |= operand.axes;
    visit(n + 1, operands, result);
    stack.resize(stack.size() - operands.size());
    stack.push_back(std::move(result));
  }
  return stack.back();
}

/// Appends `rest` to the remainder, with each largest one-coordinate part moved to a table.
void add_remainder(const Expression& rest, Separation& separation) {
  const std::vector<Instruction>& code = rest.code();
  struct Span {
    std::size_t end = 0;
    int axis = 0;
  };
  std::vector<Span> starting_at(code.size());
  walk(code, [&](std::size_t end, std::span<Part> /*operands*/, const Part& part) {
    const bool is_number = end == part.begin + 1 && code[part.begin].op == Op::constant;
    if (std::popcount(part.axes) <= 1 && !is_number) {
      starting_at[part.begin] = {end, only_axis(part.axes)};
    }
  });
  for (std::size_t n = 0; n < code.size();) {
    const Span span = starting_at[n];
    if (span.end == 0) {
      separation.remainder.push_back(code[n++]);
      continue;
    }
    separation.remainder.push_back({.op = Op::table,
                                    .variable = static_cast<std::uint8_t>(span.axis),
                                    .table = static_cast<int>(separation.tables.size())});
    separation.tables.push_back({slice(code, n, span.end), span.axis});
    n = span.end;
  }
}

}  // namespace

Separation separate(const Expression& expression, int dimensions) {
  Separation separation;
  if (expression.is_zero()) return separation;

  const std::vector<Instruction>& code = expression.code();
  Part whole = walk(code, [&](std::size_t end, std::span<Part> operands, Part& part) {
    if (std::popcount(part.axes) <= 1) {
      part.terms = {{Expression(1.0), Expression(1.0), Expression(1.0)}};
      part.terms[0][only_axis(part.axes)] = slice(code, part.begin, end);
    } else if (operands.empty() || !distribute(code[end - 1].op, operands, part)) {
      part.terms.clear();
      part.rest = slice(code, part.begin, end);
    }
  });

  const auto is_flat = [&](const Term& term) { return term[dimensions - 1].constant() == 1.0; };
  separation.flat_terms = static_cast<int>(
      std::stable_partition(whole.terms.begin(), whole.terms.end(), is_flat) - whole.terms.begin());
  separation.terms = static_cast<int>(whole.terms.size());
  for (const Term& term : whole.terms) {
    for (int axis = 0; axis < dimensions; ++axis) separation.tables.push_back({term[axis], axis});
  }
  if (whole.rest) add_remainder(*whole.rest, separation);
  return separation;
}

}  // namespace footpoint
