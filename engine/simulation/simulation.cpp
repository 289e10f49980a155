#include "simulation/simulation.hpp"

#include "io/input_field.hpp"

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
      transport_(domain_, deck, halo_),
      velocity_(domain_, problem.velocity(),
                plugin.traits(deck.run.precision, deck.grid.dimensions).velocity_level > 0) {}

std::unique_ptr<Simulation> Simulation::create(const Problem& problem, const Deck& deck,
                                               Plugin& plugin) {
  // Allocation can fail on one rank alone, so the constructor makes no collective call.
  auto simulation = problem.ranks().together(
      [&] { return std::unique_ptr<Simulation>(new Simulation(problem, deck, plugin)); });
  simulation->velocity_.load(simulation->halo_, simulation->transport_.scratch(),
                             simulation->host_);
  return simulation;
}

void Simulation::set_initial_state() {
  for (int n = 0; n < transport_.tracers().count; ++n) {
    const FieldSpec& initial = deck_.tracers[n].initial;
    if (initial.stored) {
      write(n, [&](HostField& values) {
        domain_.ranks.together([&] { read_block(*initial.stored, domain_.block, values); });
      });
    } else {
      DeviceFormula(domain_, initial.expression)
          .evaluate(0, transport_.tracers_to_change().slice(n));
    }
  }
  backend_->launch(CheckFinite{transport_.tracers(), faults_.sink(0)}, domain_.layout.interior());
  check();
}

void Simulation::advance(const Clock& clock, const Step& step, const Observer& observer) {
  const FaultSink faults = faults_.sink(clock.step + 1);
  const std::int64_t substeps = step.substeps();
  const double dt = step.dt / static_cast<double>(substeps);
  const Vec3<double> allowed = scaled(problem_.reach(), {1 / dt, 1 / dt, 1 / dt});
  for (std::int64_t n = 0; n < substeps; ++n) {
    const Step substep{step.start + static_cast<double>(n) * dt, dt, step.speed};
    // The velocity of the middle of the step makes it second order in time.
    velocity_.update({substep.start + dt / 2, step.speed, allowed, clock.passes + n}, faults);
    transport_.fill_ghosts(substep, faults);
    if (observer) {
      observer(domain_, transport_.tracers_to_change(), substep);
      transport_.fill_ghosts(substep, faults);
    }
    transport_.advect(substep, faults);
  }
}

const HostField& Simulation::read(int tracer) {
  domain_.download(transport_.tracers().slice(tracer), transport_.scratch(), host_);
  return host_;
}

void Simulation::write(int tracer, const std::function<void(HostField&)>& fill) {
  fill(host_);
  domain_.upload(host_, transport_.scratch(), transport_.tracers_to_change().slice(tracer));
}

Norms Simulation::error(int tracer, const Expression& exact, double time) {
  void* difference = transport_.scratch().data;
  DeviceFormula formula(domain_, exact);
  backend_->launch(SubtractFormula{transport_.tracers().slice(tracer), formula.at(time), difference,
                                   domain_.grid().dimensions},
                   domain_.layout.interior());
  backend_->download(host_.data(), difference, host_.bytes());
  NormSum sum;
  sum.add(host_);
  return sum.norms_over(domain_.ranks);
}

}  // namespace footpoint
