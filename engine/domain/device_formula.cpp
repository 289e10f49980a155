#include "domain/device_formula.hpp"

#include <algorithm>

#include "domain/separation.hpp"
#include "support/errors.hpp"

namespace footpoint {

DeviceFormula::DeviceFormula(const Domain& domain, const Expression& expression)
    : domain_(domain), unsteady_(expression.uses(time_variable)) {
  const Separation separation = separate(expression, domain.grid().dimensions);

  std::vector<Instruction> code = separation.remainder;
  for (const auto& table : separation.tables) {
    code.insert(code.end(), table.expression.code().begin(), table.expression.code().end());
  }
  code_ = Buffer::holding<Instruction>(domain.backend, code);

  Program program{code_.data<Instruction>(), static_cast<int>(separation.remainder.size())};
  formula_.remainder = program;
  std::vector<TableRecipe> recipes;
  for (const auto& table : separation.tables) {
    program = {program.code + program.length, table.expression.program().length};
    recipes.push_back({program, table.axis});
  }
  recipes_ = Buffer::holding<TableRecipe>(domain.backend, recipes);

  // One length serves all axes. A column may read past the last cell, so there are spare entries.
  const Box padded = domain.layout.padded();
  const int lowest = std::min({padded.lower[0], padded.lower[1], padded.lower[2]});
  const int end = std::max({padded.upper[0], padded.upper[1], padded.upper[2]}) + longest_column;
  entries_ = {{lowest, 0, 0}, {end, static_cast<int>(recipes.size()), 1}};
  if (entries_.count() > largest<int>) throw InputError("an expression is too long for this grid");
  tables_ = Buffer(domain.backend, entries_.count() * sizeof(double));
  formula_.tables = recipes.empty() ? nullptr : tables_.data<double>() - lowest;
  formula_.table_length = entries_.extent(0);
  formula_.terms = separation.terms;
  formula_.flat_terms = separation.flat_terms;
}

const Formula& DeviceFormula::at(double time) {
  if (entries_.count() > 0 && (!tabulated_time_ || (unsteady_ && time != *tabulated_time_))) {
    domain_.backend.launch(
        Tabulate{recipes_.data<TableRecipe>(), tables_.data<double>() - entries_.lower[0],
                 formula_.table_length, domain_.block, time},
        entries_);
    tabulated_time_ = time;
  }
  return formula_;
}

void DeviceFormula::evaluate(double time, const Fields& field) {
  domain_.backend.launch(Evaluate{at(time), field, domain_.grid().dimensions},
                         domain_.layout.interior());
}

}  // namespace footpoint
