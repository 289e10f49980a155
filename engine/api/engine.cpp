#include "footpoint/engine.hpp"

#include "api/host_velocity.hpp"
#include "api/library.hpp"
#include "input/binding.hpp"
#include "simulation/resources.hpp"
#include "simulation/simulation.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

Deck hosted_deck(const Communicator& ranks, const Setup& setup) {
  const std::string first_text = ranks.broadcast(setup.deck);
  return ranks.together([&] {
    if (setup.deck != first_text) throw InputError("every rank must give the same deck");
    if (setup.device.value_or(0) < 0) throw InputError("the device's number must not be negative");
    Deck deck = parse_deck(setup.deck, "deck", {}, true);
    bind_files(deck);
    deck.run.device = setup.device;
    return deck;
  });
}

std::vector<Box> blocks_of(const Communicator& ranks, const Deck& deck,
                           const std::optional<Share>& share) {
  if (!ranks.any(share.has_value())) return {};
  Box own{{}, {1, 1, 1}};
  ranks.together([&] {
    if (!share) throw InputError("give a share on all ranks, or on none");
    for (int axis = 0; axis < deck.grid.dimensions; ++axis)
      own = own.with_range(axis, share->first[axis], share->first[axis] + share->cells[axis]);
  });
  std::vector<Box> blocks(ranks.size());
  MPI_Allgather(&own, sizeof(Box), MPI_BYTE, blocks.data(), sizeof(Box), MPI_BYTE, ranks.handle());
  return blocks;
}

}  // namespace

struct Engine::State {
  State(MPI_Comm host_ranks, const Setup& setup);

  const Domain& domain() const { return simulation->domain(); }
  const Fields& scratch() const { return simulation->transport().scratch(); }

  /// Collective. Runs a call of the host's, unless an earlier one has failed.
  template <class Work>
  auto serve(const Work& work) {
    if (spent) throw Error(exit_failure, "the engine cannot go on after its last error", true);
    try {
      return guarded(ranks.handle(), work);
    } catch (const Error& error) {
      spent = error.status() != exit_bad_input;
      throw;
    }
  }

  int tracer_named(const std::string& name) const;

  Communicator ranks;
  std::optional<Problem> problem;
  BackendChoice backend;
  std::unique_ptr<Simulation> simulation;
  std::optional<HostVelocity> velocity;
  std::optional<Reductions> reductions;
  Clock clock;
  bool spent = false;
};

Engine::State::State(MPI_Comm host_ranks, const Setup& setup) : ranks(host_ranks) {
  const Deck given = hosted_deck(ranks, setup);
  const Problem& placed = problem.emplace(given, ranks, blocks_of(ranks, given, setup.share));
  const Deck& deck = placed.deck();
  PluginLoader loader = library_loader();
  backend = choose_backend(loader, ranks, deck.run.backend, deck.run.backend_origin, setup.device);
  require_room(placed, {{deck, backend}});
  simulation = Simulation::create(placed, deck, *backend.plugin);
  ranks.together([&] {
    velocity.emplace(*simulation, placed.planner());
    reductions.emplace(domain(), 1);
  });
  simulation->set_initial_state();
}

int Engine::State::tracer_named(const std::string& name) const {
  const auto names = tracer_names(problem.value().deck());
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError("no tracer '{}'; {}", name, suggestion(name, names));
  return static_cast<int>(found - names.begin());
}

Engine::Engine(MPI_Comm ranks, const Setup& setup)
    : state_(guarded(ranks, [&] { return std::make_unique<State>(ranks, setup); })) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

void Engine::step(double dt, const std::vector<Input>& velocity,
                  const std::optional<std::array<double, 3>>& fastest) {
  State& state = *state_;
  state.serve([&] {
    std::vector<HostArray> arrays;
    double agreed[] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, dt, -dt};
    state.ranks.together([&] {
      if (!std::isnormal(dt) || dt < 0)
        throw InputError("dt must be positive and finite, not {}", dt);
      if (std::ssize(velocity) != dimensions())
        throw InputError("the velocity needs {} arrays, not {}", dimensions(), velocity.size());
      for (int axis = 0; axis < dimensions(); ++axis) {
        arrays.emplace_back(state.domain(), velocity[axis], velocity_name(axis));
        if (fastest) agreed[axis] = (*fastest)[axis];
        if (!(agreed[axis] >= 0))
          throw InputError("the bound on {} is {}", velocity_name(axis), agreed[axis]);
      }
    });
    state.ranks.reduce(std::span<double>(agreed), MPI_MAX);
    if (agreed[3] != -agreed[4])
      throw SharedError(exit_bad_input, "every rank must give the same dt");

    const Step step =
        state.velocity.value().lend(arrays, {agreed[0], agreed[1], agreed[2]}, dt, state.clock);
    state.simulation->advance(state.clock, step);
    state.clock.advance(step);
    state.simulation->check();
  });
}

void Engine::read(const std::string& tracer, const Output& values) {
  State& state = *state_;
  state.serve([&] {
    state.ranks.together([&] {
      const Fields field =
          state.simulation->transport().tracers().slice(state.tracer_named(tracer));
      HostArray(state.domain(), values, tracer).copy_from(field, state.scratch());
    });
  });
}

void Engine::write(const std::string& tracer, const Input& values) {
  State& state = *state_;
  state.serve([&] {
    // The values are checked before they replace any.
    const Fields trial = state.velocity.value().spare_field();
    const int number = state.ranks.together([&] {
      HostArray(state.domain(), values, tracer).copy_to(trial, state.scratch());
      return state.tracer_named(tracer);
    });
    ExactSums<FindLargest> size(state.reductions.value());
    size.run({trial, state.simulation->solids()}, state.domain().layout.interior());
    require_finite(size.largest(0), tracer);
    state.simulation->replace(number, trial);
  });
}

TracerSummary Engine::summary(const std::string& tracer) {
  State& state = *state_;
  return state.serve([&] {
    const int number = state.ranks.together([&] { return state.tracer_named(tracer); });
    return state.simulation->transport().summarise()[number];
  });
}

Share Engine::share() const {
  const Block& block = state_->domain().block;
  return {std::to_array(block.first.along), std::to_array(block.cells.along)};
}

int Engine::dimensions() const { return state_->domain().grid().dimensions; }

double Engine::time() const {
  return state_->problem.value().deck().time.physical(state_->clock.time);
}

std::string Engine::backend() const { return state_->backend.describe(state_->domain().precision); }

bool Engine::has_device() const { return !state_->domain().backend.is_on_host(); }

}  // namespace footpoint
