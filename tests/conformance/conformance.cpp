#include "conformance/conformance.hpp"

#include <cstdlib>
#include <format>
#include <regex>

#include "simulation/flow_map.hpp"
#include "simulation/resources.hpp"
#include "support/errors.hpp"
#include "support/world.hpp"

namespace footpoint::test {

Trial::Trial(const Deck& deck, Plugin& plugin)
    : plugin_(plugin),
      problem_(deck, world()),
      simulation_(Simulation::create(problem_, problem_.deck(), plugin)) {
  simulation_->set_initial_state();
  for (std::size_t n = 0; n < deck.tracers.size(); ++n)
    initial_.push_back(summary(static_cast<int>(n)));
  clock_ = simulation_->run_to_end();
}

Norms Trial::error(int tracer) const {
  return simulation_->error(tracer, problem_.deck().tracers.at(tracer).exact.value(), clock_.time);
}

void Trial::for_each_cell(const HostField& field,
                          const std::function<void(double, Event)>& use) const {
  const Box box = problem_.block().global_box();
  field.visit([&](const auto& values) {
    for (int n = 0; n < box.count(); ++n)
      use(values[n], event_at(problem_.deck().grid, box.cell_numbered(n), 0));
  });
}

double Trial::moment(const std::string& weight, int tracer) const {
  const Expression expression = parse_expression(weight, {"xyz", {}, {}});
  double sum = 0;
  for_each_cell(simulation_->read(tracer),
                [&](double value, const Event& place) { sum += value * expression(place); });
  return world().reduced(sum, MPI_SUM) * problem_.deck().grid.cell_volume();
}

double Trial::largest(const std::string& expression, int tracer) const {
  // The tracer takes the place of time.
  const Expression parsed = parse_expression(
      std::regex_replace(expression, std::regex("\\bq\\b"), "t"), {"xyzt", {}, {}});
  double most = -HUGE_VAL;
  for_each_cell(simulation_->read(tracer), [&](double value, Event place) {
    place.variable[time_variable] = value;
    most = std::max(most, parsed(place));
  });
  return world().reduced(most, MPI_MAX);
}

double Trial::velocity_error(int axis, const std::string& exact) const {
  const Expression parsed = parse_expression(exact, {"xyz"});
  const HostField component = simulation_->domain().host_field();
  simulation_->read_velocity(axis, clock_, component);
  double worst = 0;
  for_each_cell(component, [&](double value, const Event& place) {
    worst = std::fmax(worst, std::fabs(value - parsed(place)));
  });
  return world().reduced(worst, MPI_MAX);
}

std::pair<double, double> Trial::compare_exponent(double horizon, double exact) const {
  double known = 0;
  double worst = 0;
  const HostField exponent = simulation_->domain().host_field();
  lyapunov_exponent(problem_, plugin_, 0, horizon, exponent);
  exponent.visit([&](const auto& values) {
    for (const double value : values) {
      known += std::isnan(value) ? 0 : 1;
      worst = std::fmax(worst, std::fabs(value - exact));
    }
  });
  return {world().reduced(known, MPI_SUM) / static_cast<double>(problem_.deck().grid.box().count()),
          world().reduced(worst, MPI_MAX)};
}

std::string example(const std::string& name) {
  return read_deck_text(prefix() / "share/footpoint/inputs" / (name + ".toml"));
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
  overrides.push_back(std::format("run.precision={}", name_of(GetParam().precision)));
  return {parse_deck(deck, "test.toml", overrides), *plugin_};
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
                           return std::format("{}_{}", info.param.backend,
                                              name_of(info.param.precision));
                         });

}  // namespace

void PrintTo(const Subject& subject, std::ostream* out) { *out << subject.backend; }

}  // namespace footpoint::test
