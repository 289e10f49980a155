#include "simulation/simulation.hpp"

#include <ranges>

#include "support/errors.hpp"

namespace footpoint {

Simulation::Simulation(const Problem& problem, const Deck& deck, Plugin& plugin)
    : problem_(problem),
      deck_(deck),
      backend_(plugin.create(deck.run.precision,
                             deck.run.device.value_or(problem.ranks().rank_on_node()))),
      domain_(problem.partition(), problem.ranks(), *backend_, deck.run.precision,
              deck.run.gpu_aware_mpi),

      halo_(domain_, fields_sent_together(deck)),
      faults_(domain_, deck.velocity_grid, tracer_names(deck)),
      obstacles_(domain_, deck.has_solids()),
      transport_(domain_, deck, halo_, solids()),
      velocity_(problem.velocity_partition(), domain_, problem.velocity(), deck, solids(),
                plugin.traits(deck.run.precision, deck.grid.dimensions).velocity_level > 0) {
  if (deck.flow) flow_.emplace(domain_, deck, halo_, solids());
}

std::unique_ptr<Simulation> Simulation::create(const Problem& problem, const Deck& deck,
                                               Plugin& plugin) {
  // Allocation can fail on one rank alone, so the constructor makes no collective call.
  auto made = problem.ranks().together(
      [&] { return std::unique_ptr<Simulation>(new Simulation(problem, deck, plugin)); });
  const Obstacles& obstacles = made->obstacles_;
  const Fields& scratch = made->transport_.scratch();
  if (deck.has_land || (deck.solid && deck.solid->stored)) {
    obstacles.set([&](const Index3& cell) { return problem.solids().contain(cell); }, scratch);
  } else if (deck.solid) {
    made->load(*deck.solid, obstacles.field());
  }
  if (deck.has_solids()) obstacles.mark(made->halo_, scratch);
  made->velocity_.mark_land(problem.solids().land);
  for (const auto& [n, tracer] : std::views::enumerate(deck.tracers)) {
    if (tracer.source.stored) made->load(tracer.source, made->transport_.source(n));
  }
  const double fluid_cells = made->count_fluid_cells();
  if (fluid_cells == 0)
    throw SharedError(exit_bad_input, "every cell is solid, which leaves no fluid");
  if (deck.flow) {
    made->flow().prepare();
    made->flow_report_.emplace(made->domain_, deck, made->flow(), fluid_cells);
  }
  return made;
}

double Simulation::count_fluid_cells() {
  if (!deck_.has_solids()) return static_cast<double>(deck_.grid.box().count());
  const Fields ones = transport_.scratch().slice(0);
  domain_.clear(ones, 1);
  Reductions reductions(domain_, 1);
  ExactSums<Summarise> sums(reductions);
  sums.run({ones, solids()}, domain_.layout.interior());
  return sums.sum(0);
}

void Simulation::load(const FieldSpec& spec, const Fields& field) {
  if (!spec.stored) return DeviceFormulas(domain_, {spec.expression}).evaluate(0, field);
  const HostField host = domain_.host_field();
  domain_.ranks.together(
      [&] { read_block(deck_, *spec.stored, domain_.block, problem_.solids(), &host); });
  domain_.upload(host, transport_.scratch(), field);
}

Step Simulation::plan(Clock& clock, double target) {
  if (flow_)
    return problem_.planner().next_at_speed(clock, target, flow_->speed(),
                                            flow_->state().longest_step);
  return problem_.planner().next(clock, target,
                                 [&](const Span& span) { return velocity_.hold(span); });
}

void Simulation::set_initial_state() {
  const Fields& tracers = transport_.tracers_to_change();
  for (int n = 0; n < tracers.count; ++n) load(deck_.tracers[n].initial, tracers.slice(n));
  if (deck_.has_solids())
    backend_->launch(ClearSolids{tracers, solids()}, domain_.layout.interior());
  backend_->launch(CheckFinite{tracers, faults_.sink(0)}, domain_.layout.interior());
  check();
  transport_.open_ledgers();
  if (flow_) start_flow();
}

void Simulation::start_flow() {
  constexpr double trial_move = 0.125;  // in cells
  constexpr double trial_share = 1e-3;  // of the run
  const auto loader = [&](const FieldSpec& spec, const Fields& field) { load(spec, field); };
  Step trial{0, std::min(trial_share * deck_.time.duration, deck_.time.dt.value_or(HUGE_VAL))};
  // A flow that starts from rest shows only after a step whether that was too long.
  for (;; trial.dt /= 8) {
    flow().set_initial_velocity(loader, transport_.tracers());
    trial.dt = std::min(trial.dt, trial_move / Step{0, 1, flow().speed()}.cfl());
    trial.speed = flow().speed();
    write_velocity({}, trial, 0);
    solve({.leg = {.end = trial.dt}}, trial, transport_.tracers());
    if (!(Step{0, trial.dt, flow().speed()}.cfl() > 1)) break;
  }
  flow().rewind(loader, transport_.tracers());
}

void Simulation::write_velocity(const Clock& clock, const Step& step, std::int64_t substep) {
  // The velocity of the middle of the step makes it second order in time.
  DeviceVelocity::Request request{
      clock.leg.start, step.start + step.dt / 2, step.speed, {}, clock.passes + substep};
  for (int axis = 0; axis < 3; ++axis) {
    request.allowed[axis] = greater(0.0, problem_.reach()[axis] / step.dt - step.settling[axis]) +
                            1e-5 * step.settling[axis];
  }
  request.given = flow_ ? flow_->velocity(step.dt / 2) : lent_;
  request.is_written = std::exchange(lent_is_written_, false);
  velocity_.update(request, faults_.sink(clock.step + 1));
}

void Simulation::advance(const Clock& clock, const Step& step, StepHooks* hooks) {
  carry(clock, step, hooks);
  if (flow_) solve(clock, step, transport_.tracers());
}

void Simulation::carry(const Clock& clock, const Step& step, StepHooks* hooks) {
  const std::int64_t substeps = step.substeps();
  Step substep = step;
  substep.dt /= static_cast<double>(substeps);
  if (flow_) substep.speed = flow_->speed();
  for (std::int64_t n = 0; n < substeps; ++n) {
    substep.start = step.start + static_cast<double>(n) * substep.dt;
    write_velocity(clock, substep, n);
    transport_.advance(substep, character(), faults_.sink(clock.step + 1), hooks);
  }
}

void Simulation::solve(const Clock& clock, const Step& step, const Fields& tracers,
                       std::optional<int> iterations) {
  try {
    flow().advance({step.start, clock.leg.end, step.dt, clock.step + 1, tracers, iterations});
  } catch (const SharedError&) {
    check();  // a tracer that is not finite would be the cause
    throw;
  }
}

Clock Simulation::run_to_end(StepHooks* hooks) {
  Clock clock;
  while (clock.time < deck_.time.duration) {
    const Step step = plan(clock, problem_.next_output(clock.time));
    advance(clock, step, hooks);
    clock.advance(step);
    if (clock.step % FaultMonitor::most_steps_unchecked == 0) check();
  }
  check();
  return clock;
}

void Simulation::read(int field, const HostField& values, bool blank_solids) {
  const Fields& tracers = transport_.tracers();
  domain_.download(
      field < tracers.count ? tracers.slice(field) : flow().stored(field - tracers.count),
      transport_.scratch(), values, blank_solids ? solids() : Solids{});
}

HostField Simulation::read(int field) {
  HostField values = domain_.host_field();
  read(field, values);
  return values;
}

void Simulation::read_velocity(int axis, const Clock& clock, const HostField& values) {
  const VelocitySource source =
      flow_ ? flow_->velocity(0) : velocity_.source_at(clock.leg.start, clock.time);
  derive(
      [&](void* buffer) {
        return PackVelocity{source,
                            deck_.refinement(),
                            solids(),
                            domain_.layout.interior(),
                            axis,
                            deck_.grid.dimensions,
                            static_cast<double>(deck_.time.direction()),
                            buffer};
      },
      values);
}

void Simulation::write(int field, const HostField& values) {
  const int tracers = transport_.tracers().count;
  domain_.upload(values, transport_.scratch(),
                 field < tracers ? transport_.tracers_to_change().slice(field)
                                 : flow().stored(field - tracers));
}

void Simulation::replace(int tracer, const Fields& values) {
  const Fields field = transport_.tracers_to_change().slice(tracer);
  backend_->launch(Combine{.to = field, .first = values}, domain_.layout.interior());
  if (deck_.has_solids()) backend_->launch(ClearSolids{field, solids()}, domain_.layout.interior());
  transport_.reopen_ledger(tracer);
}

void Simulation::derive(const std::function<Kernel(void*)>& kernel, const HostField& values) {
  void* buffer = transport_.scratch().data;
  backend_->launch(kernel(buffer), domain_.layout.interior());
  backend_->download(values.data(), buffer, values.bytes());
}

const Fields& Simulation::tracers_with_ghosts() {
  halo_.fill(transport_.tracers());
  return transport_.tracers();
}

Norms Simulation::error(int tracer, const Expression& exact, double time) {
  DeviceFormulas formula(domain_, {exact});
  const HostField difference = domain_.host_field();
  derive(
      [&](void* buffer) {
        return SubtractFormula{transport_.tracers().slice(tracer), formula.at(time).front(), buffer,
                               domain_.grid().dimensions, solids()};
      },
      difference);
  NormSum sum;
  sum.add(difference);
  return sum.norms_over(domain_.ranks);
}

}  // namespace footpoint
