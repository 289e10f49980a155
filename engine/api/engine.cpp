#include "footpoint/engine.hpp"

#include <format>

#include "api/host_arrays.hpp"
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
  VelocitySource borrow(const std::vector<HostArray>& arrays);
  /// The largest size of a field on all ranks. Throws if it is not finite.
  double measure(const Fields& field, const std::string& name);

  Communicator ranks;
  std::optional<Problem> problem;
  BackendChoice backend;
  std::unique_ptr<Simulation> simulation;
  std::optional<FieldStorage> rim;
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
    rim.emplace(domain(), deck.grid.dimensions);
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

/// Kernels read the host's arrays in place where they can. Only the cells that neighbours need are
/// copied, into fields that have room for ghosts.
VelocitySource Engine::State::borrow(const std::vector<HostArray>& arrays) {
  const Layout& layout = domain().layout;
  VelocitySource source{.solids = simulation->solids(), .rim = rim.value().fields()};
  Box inner = layout.interior();
  Index3 depth;
  for (int axis = 0; axis < 3; ++axis) {
    if (domain().decomposition.parts()[axis] == 1 && layout.halo[axis] <= layout.cells[axis]) {
      source.fold.add(axis, domain().grid());
      continue;
    }
    depth[axis] = layout.halo[axis];
    // Less than a vector register of a row would take longer.
    const int margin = std::min(std::max(depth[axis], axis == 0 ? 16 : 0), layout.cells[axis]);
    inner = inner.with_range(axis, margin, std::max(margin, layout.cells[axis] - margin));
  }
  for (int axis = 0; axis < std::ssize(arrays); ++axis) {
    const Fields own = source.rim.slice(axis);
    const Fields& theirs = arrays[axis].in_place();
    source.stored[axis] = theirs.data != nullptr ? theirs : own;
    if (theirs.data == nullptr) {
      arrays[axis].copy_to(own, scratch());
      continue;
    }
    layout.interior().for_each_around(inner, [&](const Box& box) {
      domain().backend.launch(Combine{.to = own, .first = theirs}, box);
    });
  }
  simulation->halo().fill(source.rim, {depth});
  return source;
}

double Engine::State::measure(const Fields& field, const std::string& name) {
  ExactSums<FindLargest> size(reductions.value());
  size.run({field, simulation->solids()}, domain().layout.interior());
  if (!is_finite(size.largest(0)))
    throw SharedError(exit_bad_input, name + " has a value that is not finite");
  return size.largest(0);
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
    const auto name = [](int axis) { return std::format("velocity {}", component_names[axis]); };
    std::vector<HostArray> arrays;
    double agreed[] = {HUGE_VAL, HUGE_VAL, HUGE_VAL, dt, -dt};
    state.ranks.together([&] {
      if (!std::isnormal(dt) || dt < 0)
        throw InputError("dt must be positive and finite, not {}", dt);
      if (std::ssize(velocity) != dimensions())
        throw InputError("the velocity needs {} arrays, not {}", dimensions(), velocity.size());
      for (int axis = 0; axis < dimensions(); ++axis) {
        arrays.emplace_back(state.domain(), velocity[axis], name(axis));
        if (fastest) agreed[axis] = (*fastest)[axis];
        if (!(agreed[axis] >= 0))
          throw InputError("the bound on {} is {}", name(axis), agreed[axis]);
      }
    });
    state.ranks.reduce(std::span<double>(agreed), MPI_MAX);
    if (agreed[3] != -agreed[4])
      throw SharedError(exit_bad_input, "every rank must give the same dt");

    const VelocitySource source = state.borrow(arrays);
    Vec3<double> speed;
    for (int axis = 0; axis < dimensions(); ++axis) {
      // Under a bound of 0, a value that breaks it would be scaled to nothing and go unseen.
      const double bound = is_finite(agreed[axis]) ? std::max(agreed[axis], 1e-30)
                                                   : state.measure(source.stored[axis], name(axis));
      speed[axis] = bound / state.domain().grid().spacing[axis];
    }
    const Step step = state.problem.value().planner().of_length(state.clock, dt, speed);
    state.simulation->lend(source);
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
    const Fields trial = state.rim.value().fields().slice(0);
    const int number = state.ranks.together([&] {
      HostArray(state.domain(), values, tracer).copy_to(trial, state.scratch());
      return state.tracer_named(tracer);
    });
    state.measure(trial, tracer);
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
