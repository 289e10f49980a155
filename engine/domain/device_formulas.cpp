#include "domain/device_formulas.hpp"

#include <algorithm>

#include "domain/separation.hpp"
#include "support/errors.hpp"

namespace footpoint {

DeviceFormulas::DeviceFormulas(const Domain& domain, const std::vector<Expression>& expressions)
    : domain_(domain) {
  std::vector<Separation> separations;
  std::vector<Instruction> code;
  int tables = 0;
  for (const Expression& expression : expressions) {
    unsteady_ |= expression.uses(time_variable);
    const Separation& parts =
        separations.emplace_back(separate(expression, domain.grid().dimensions));
    code.insert(code.end(), parts.remainder.begin(), parts.remainder.end());
    for (const auto& table : parts.tables) {
      code.insert(code.end(), table.expression.code().begin(), table.expression.code().end());
    }
    tables += static_cast<int>(parts.tables.size());
  }
  code_ = Buffer::holding<Instruction>(domain.backend, code);

  // One length serves all axes. A column may read past the last cell, so there are spare entries.
  const Box padded = domain.layout.padded();
  const int lowest = std::min({padded.lower[0], padded.lower[1], padded.lower[2]});
  const int end = std::max({padded.upper[0], padded.upper[1], padded.upper[2]}) + longest_column;
  entries_ = {{lowest, 0, 0}, {end, tables, 1}};
  if (entries_.count() > largest<int>) throw InputError("an expression is too long for this grid");
  tables_ = Buffer(domain.backend, entries_.count() * sizeof(double));

  std::vector<TableRecipe> recipes;
  const Instruction* next = code_.data<Instruction>();
  const auto take = [&](std::size_t length) {
    return Program{std::exchange(next, next + length), static_cast<int>(length)};
  };
  for (const Separation& parts : separations) {
    const double* first = parts.tables.empty() ? nullptr
                                               : tables_.data<double>() +
                                                     recipes.size() * entries_.extent(0) - lowest;
    formulas_.push_back(
        {first, entries_.extent(0), parts.terms, take(parts.remainder.size()), parts.flat_terms});
    for (const auto& table : parts.tables)
      recipes.push_back({take(table.expression.code().size()), table.axis});
  }
  recipes_ = Buffer::holding<TableRecipe>(domain.backend, recipes);
}

const std::vector<Formula>& DeviceFormulas::at(double time) {
  if (entries_.count() > 0 && (!tabulated_time_ || (unsteady_ && time != *tabulated_time_))) {
    domain_.backend.launch(
        Tabulate{recipes_.data<TableRecipe>(), tables_.data<double>() - entries_.lower[0],
                 entries_.extent(0), domain_.block, domain_.tables.rulers(), time},
        entries_);
    tabulated_time_ = time;
  }
  return formulas_;
}

void DeviceFormulas::evaluate(double time, const Fields& field) {
  domain_.backend.launch(Evaluate{at(time).front(), field, domain_.grid().dimensions},
                         domain_.layout.interior());
}

}  // namespace footpoint
