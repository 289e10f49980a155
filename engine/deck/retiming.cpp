#include "deck/retiming.hpp"

namespace footpoint {
namespace {

void retime(Expression& expression, double origin, int direction) {
  expression = substituted(expression, time_variable, origin, direction);
}

}  // namespace

void retime(Deck& deck, double origin, int direction) {
  for (FieldSpec& component : deck.velocity) {
    retime(component.expression, origin, direction);
    if (component.stored) component.stored->factor *= direction;
    if (component.expression.is_zero()) continue;
    component.expression = combined(component.expression, Op::multiply, Expression(direction));
  }
  for (int axis = 0; deck.flow && axis < 3; ++axis) {
    retime(deck.flow->initial[axis].expression, origin, direction);
    retime(deck.flow->force[axis], origin, direction);
    for (FlowBoundary& face : deck.flow->faces[axis]) {
      for (Expression& component : face.velocity) retime(component, origin, direction);
    }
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
