#include "deck/retiming.hpp"

namespace footpoint {
namespace {

void retime(Expression& expression, double origin, int direction) {
  if (origin == 0 && direction == 1) return;
  std::vector<Instruction> code;
  for (const Instruction& instruction : expression.code()) {
    const bool is_time = instruction.op == Op::variable && instruction.variable == time_variable;
    if (is_time) code.push_back({.value = origin});
    code.push_back(instruction);
    if (is_time) code.push_back({.op = direction > 0 ? Op::add : Op::subtract});
  }
  expression = Expression(std::move(code));
}

}  // namespace

void retime(Deck& deck, double origin, int direction) {
  for (FieldSpec& component : deck.velocity) {
    retime(component.expression, origin, direction);
    if (component.stored) component.stored->factor *= direction;
    if (component.expression.is_zero()) continue;
    component.expression = combined(component.expression, Op::multiply, Expression(direction));
  }
  for (TracerSpec& tracer : deck.tracers) {
    retime(tracer.initial.expression, origin, direction);
    if (tracer.inflow) retime(*tracer.inflow, origin, direction);
    retime(tracer.source.expression, origin, direction);
    if (tracer.exact) retime(*tracer.exact, origin, direction);
    tracer.settling *= direction;
  }
}

}  // namespace footpoint
