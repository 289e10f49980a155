#include "conformance/conformance.hpp"

#include <cstdlib>

#include "simulation/resources.hpp"
#include "support/errors.hpp"
#include "support/world.hpp"

namespace footpoint::test {

Trial::Trial(const Deck& deck, Plugin& plugin)
    : problem_(deck, world()), simulation_(Simulation::create(problem_, problem_.deck(), plugin)) {
  simulation_->set_initial_state();
  for (std::size_t n = 0; n < deck.tracers.size(); ++n)
    initial_.push_back(summary(static_cast<int>(n)));
  while (clock_.time < deck.time.end) {
    const Step step = problem_.planner().next(clock_, problem_.next_output(clock_.time));
    simulation_->advance(clock_, step);
    clock_.advance(step);
    if (clock_.step % FaultMonitor::most_steps_unchecked == 0) simulation_->check();
  }
  simulation_->check();
}

Norms Trial::error(int tracer) const {
  return simulation_->error(tracer, problem_.deck().tracers.at(tracer).exact.value(), clock_.time);
}

double Trial::moment(const std::string& weight, int tracer) const {
  const Expression expression = parse_expression(weight, {"xyzt", {}, {}});
  const Grid& grid = problem_.deck().grid;
  const Box box = problem_.block().global_box();
  double sum = 0;
  simulation_->read(tracer).visit([&](const auto& values) {
    for (int n = 0; n < box.count(); ++n) {
      sum += values[n] * expression(event_at(grid, box.cell_numbered(n), clock_.time));
    }
  });
  return world().reduced(sum, MPI_SUM) * grid.cell_volume();
}

void Conformance::SetUp() {
  const std::string& name = GetParam().backend;
  try {
    plugin_ = choose_backend(loader(), world(), name, "the test").plugin;
  } catch (const SharedError& error) {
    if (name != gpu_backend || std::getenv("FOOTPOINT_REQUIRE_GPU") != nullptr)
      FAIL() << error.what();
    GTEST_SKIP() << "needs a GPU: " << error.what();
  }
}

Trial Conformance::run(const std::string& deck, std::vector<std::string> overrides) const {
  overrides.push_back(fmt::format("run.precision={}", name_of(GetParam().precision)));
  return {parse_deck(deck, "test.toml", overrides), *plugin_};
}

double Conformance::velocity_error() const {
  return plugin_->traits(GetParam().precision, 3).velocity_level + 4 * rounding();
}

namespace {

std::vector<Subject> subjects() {
  std::vector<std::string> names = loader().names();
  if (!loader().has(gpu_backend)) names.emplace_back(gpu_backend);
  std::vector<Subject> subjects;
  for (const std::string& name : names) {
    subjects.push_back({name, Precision::float32});
    subjects.push_back({name, Precision::float64});
  }
  return subjects;
}

INSTANTIATE_TEST_SUITE_P(Backends, Conformance, testing::ValuesIn(subjects()),
                         [](const auto& info) {
                           return fmt::format("{}_{}", info.param.backend,
                                              name_of(info.param.precision));
                         });

}  // namespace

void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.backend; }

}  // namespace footpoint::test
