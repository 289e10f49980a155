#include "simulation/flow_map.hpp"

#include "deck/retiming.hpp"
#include "simulation/simulation.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

/// Composes the map step by step:  D(x) ← offset(x) + D(x + offset(x)).
class MapHooks final : public StepHooks {
 public:
  MapHooks(const Simulation& simulation, const Deck& deck)
      : domain_(simulation.domain()),
        solids_(simulation.solids()),
        refinement_(deck.refinement()),
        stages_(deck.scheme.stages) {}

  bool before_advection(const Fields& tracers, const Step& /*step*/) override {
    const Grid& grid = domain_.grid();
    const Box padded = domain_.layout.padded();
    for (int axis = 0; axis < 3; ++axis) {
      if (grid.periodic(axis) || grid.cells[axis] == 1) continue;
      const int first = domain_.block.first[axis];
      const SlopeGhosts kernel{map_in(tracers), solids_, domain_.block, axis};
      for (const Box& beyond :
           {padded.with_range(axis, padded.lower[axis], -first),
            padded.with_range(axis, grid.cells[axis] - first, padded.upper[axis])}) {
        if (beyond.extent(axis) > 0) domain_.backend.launch(kernel, beyond);
      }
    }
    return false;
  }

  void after_advection(const Fields& tracers, const Step& step) override {
    domain_.backend.launch(
        AddDisplacement{map_in(tracers), solids_, {step.travel(), 0, refinement_}, stages_},
        domain_.layout.interior());
  }

  Fields map_in(const Fields& tracers) const { return tracers.slice(0, domain_.grid().dimensions); }

 private:
  const Domain& domain_;
  Solids solids_;
  Refinement refinement_;
  int stages_;
};

}  // namespace

Deck flow_map_deck(const Deck& deck, double time, double horizon) {
  // Paths are traced from `time`, so the map is built starting at their far end.
  const double duration = std::fabs(horizon);
  const int direction = (horizon > 0 ? -1 : 1) * deck.time.direction();
  Deck map = deck;
  map.tracers.clear();
  retime(map, time - direction * duration, direction);
  map.time.start = deck.time.physical(time) + horizon;
  map.time.end = deck.time.physical(time);
  map.time.duration = duration;
  map.output = {};
  map.scheme.points = std::max(deck.scheme.points, 4);
  map.scheme.limiter = true;
  for (int axis = 0; axis < deck.grid.dimensions; ++axis) {
    map.tracers.push_back(helper_tracer(std::string("flow map along ") + axis_names[axis]));
  }
  map.tracers.push_back(helper_tracer("mark of paths that left the domain"));
  map.tracers.back().inflow = Expression(1);
  return map;
}

void lyapunov_exponent(const Problem& problem, Plugin& plugin, double time, double horizon,
                       const HostField& values) {
  const Problem map(flow_map_deck(problem.deck(), time, horizon), problem.ranks());
  const auto simulation = Simulation::create(map, map.deck(), plugin);
  simulation->set_initial_state();
  MapHooks hooks(*simulation, map.deck());
  simulation->run_to_end(&hooks);
  const Fields& tracers = simulation->tracers_with_ghosts();
  simulation->derive(
      [&](void* buffer) {
        return LyapunovExponent{hooks.map_in(tracers), simulation->solids(),
                                map.block(),           simulation->domain().tables.metrics({}),
                                std::fabs(horizon),    buffer};
      },
      values);
}

}  // namespace footpoint
