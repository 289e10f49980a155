#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "deck/geometry.hpp"
#include "numerics/program.hpp"

namespace footpoint {

/// A function of x, y, z and t, as a postfix program with its constant parts folded.
class Expression {
 public:
  Expression() : Expression(0.0) {}
  explicit Expression(double value) : code_{{.value = value}} {}
  explicit Expression(std::vector<Instruction> code) : code_(std::move(code)) {}

  const std::vector<Instruction>& code() const { return code_; }
  Program program() const { return {code_.data(), static_cast<int>(code_.size())}; }

  double operator()(const Event& event) const { return run_program<double>(program(), event); }

  bool uses(int variable) const;
  std::optional<double> constant() const;
  bool is_zero() const { return constant() == 0.0; }

  bool operator==(const Expression&) const = default;

 private:
  std::vector<Instruction> code_;
};

inline Event event_at(const Geometry& grid, const Index3& cell, double time) {
  return {grid.centre(0, cell[0]), grid.centre(1, cell[1]), grid.centre(2, cell[2]), time};
}

/// `left op right`
Expression combined(const Expression& left, Op op, const Expression& right);

/// `expression` with `origin + direction · variable` in place of a variable.
Expression substituted(const Expression& expression, int variable, double origin,
                       int direction = 1);

/// The names that an expression may use besides `pi` and the functions.
struct Scope {
  std::string_view variables;  ///< a selection from "xyzt"
  std::vector<std::string> constants;
  std::function<double(const std::string&)> value_of;
  std::vector<std::string> tracers;
};

class ExpressionError : public std::runtime_error {
 public:
  ExpressionError(const std::string& message, std::size_t offset)
      : std::runtime_error(message), offset_(offset) {}

  /// In bytes from the start of the text.
  std::size_t offset() const { return offset_; }

 private:
  std::size_t offset_;
};

/// Throws ExpressionError.
Expression parse_expression(std::string_view text, const Scope& scope);

/// Whether expressions could refer to a constant of this name.
bool is_free_name(std::string_view name);

}  // namespace footpoint
