#include "simulation/simulation.hpp"

#include "support/errors.hpp"

namespace footpoint {
namespace {

std::vector<std::string> names_of(const std::vector<TracerSpec>& tracers) {
  std::vector<std::string> names;
  names.reserve(tracers.size());
  for (const TracerSpec& tracer : tracers) names.push_back(tracer.name);
  return names;
}

}  // namespace

Simulation::Simulation(const Problem& problem, const Deck& deck, Plugin& plugin)
    : problem_(problem),
      deck_(deck),
      backend_(plugin.create(deck.run.precision, problem.ranks().rank_on_node())),
      domain_{problem.ranks(),         *backend_,       deck.run.precision,
              problem.decomposition(), problem.block(), problem.layout()},
      host_(domain_.host_field()),
      halo_(domain_, static_cast<int>(deck.tracers.size())),
      faults_(domain_, names_of(deck.tracers)),
      obstacles_(domain_, deck.solid.has_value()),
      transport_(domain_, deck, halo_, solids()),
      velocity_(domain_, problem.velocity(), deck, solids(),
                plugin.traits(deck.run.precision, deck.grid.dimensions).velocity_level > 0) {}

std::unique_ptr<Simulation> Simulation::create(const Problem& problem, const Deck& deck,
                                               Plugin& plugin) {
  // Allocation can fail on one rank alone, so the constructor makes no collective call.
  auto made = problem.ranks().together(
      [&] { return std::unique_ptr<Simulation>(new Simulation(problem, deck, plugin)); });
  if (deck.solid) {
    made->load(*deck.solid, made->obstacles_.field(), [](const Index3&) { return true; });
    made->obstacles_.mark(made->halo_, made->transport_.scratch());
  }
  for (int axis = 0; axis < deck.grid.dimensions; ++axis) {
    if (!deck.velocity[axis].stored) continue;
    made->load(deck.velocity[axis], made->velocity_.stored(axis), problem.solid());
    made->halo_.fill(made->velocity_.stored(axis));
  }
  return made;
}

void Simulation::load(const FieldSpec& spec, const Fields& field, const CellTest& may_be_missing) {
  if (!spec.stored) return DeviceFormulas(domain_, {spec.expression}).evaluate(0, field);
  domain_.ranks.together([&] { read_block(*spec.stored, domain_.block, may_be_missing, host_); });
  domain_.upload(host_, transport_.scratch(), field);
}

void Simulation::set_initial_state() {
  const Fields& tracers = transport_.tracers_to_change();
  for (int n = 0; n < tracers.count; ++n)
    load(deck_.tracers[n].initial, tracers.slice(n), problem_.solid());
  if (deck_.solid) backend_->launch(ClearSolids{tracers, solids()}, domain_.layout.interior());
  backend_->launch(CheckFinite{tracers, faults_.sink(0)}, domain_.layout.interior());
  check();
  transport_.open_ledgers();
  if (deck_.solid && !is_finite(transport_.keeper(0).ledger.initial_maximum)) {
    throw SharedError(exit_bad_input, "grid.solid is above 0 in every cell, which leaves no fluid");
  }
}

void Simulation::advance(const Clock& clock, const Step& step, StepHooks* hooks) {
  const FaultSink faults = faults_.sink(clock.step + 1);
  const std::int64_t substeps = step.substeps();
  Step substep = step;
  substep.dt /= static_cast<double>(substeps);
  Vec3<double> allowed;
  for (int axis = 0; axis < 3; ++axis) {
    allowed[axis] = greater(0.0, problem_.reach()[axis] / substep.dt - step.settling[axis]) +
                    1e-5 * step.settling[axis];
  }
  for (std::int64_t n = 0; n < substeps; ++n) {
    substep.start = step.start + static_cast<double>(n) * substep.dt;
    // The velocity of the middle of the step makes it second order in time.
    velocity_.update({substep.start + substep.dt / 2, step.speed, allowed, clock.passes + n},
                     faults);
    transport_.advance(substep, flow(), faults, hooks);
  }
}

Clock Simulation::run_to_end(StepHooks* hooks) {
  Clock clock;
  while (clock.time < deck_.time.duration) {
    const Step step = problem_.planner().next(clock, problem_.next_output(clock.time));
    advance(clock, step, hooks);
    clock.advance(step);
    if (clock.step % FaultMonitor::most_steps_unchecked == 0) check();
  }
  check();
  return clock;
}

const HostField& Simulation::read(int tracer, bool blank_solids) {
  domain_.download(transport_.tracers().slice(tracer), transport_.scratch(), host_,
                   blank_solids ? solids() : Solids{});
  return host_;
}

void Simulation::write(int tracer, const std::function<void(HostField&)>& fill) {
  fill(host_);
  domain_.upload(host_, transport_.scratch(), transport_.tracers_to_change().slice(tracer));
}

const HostField& Simulation::derive(const std::function<Kernel(const Fields&, void*)>& kernel) {
  void* buffer = transport_.scratch().data;
  halo_.fill(transport_.tracers());
  backend_->launch(kernel(transport_.tracers(), buffer), domain_.layout.interior());
  backend_->download(host_.data(), buffer, host_.bytes());
  return host_;
}

Norms Simulation::error(int tracer, const Expression& exact, double time) {
  DeviceFormulas formula(domain_, {exact});
  NormSum sum;
  sum.add(derive([&](const Fields& tracers, void* buffer) {
    return SubtractFormula{tracers.slice(tracer), formula.at(time).front(), buffer,
                           domain_.grid().dimensions, solids()};
  }));
  return sum.norms_over(domain_.ranks);
}

}  // namespace footpoint
