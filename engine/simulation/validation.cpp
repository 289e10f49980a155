#include "simulation/validation.hpp"

#include <format>

#include "io/atomic_file.hpp"
#include "picture/difference.hpp"
#include "simulation/flow_validation.hpp"
#include "simulation/resources.hpp"
#include "simulation/stopwatch.hpp"

namespace footpoint {
namespace {

/// The reference carries, after the tracers, a bound on the error of each. An error moves with the
/// flow as a tracer does, so the bound is advected like one and grows by AddErrorBound each step.
Deck reference_deck(const Deck& deck) {
  Deck reference = deck;
  reference.run.precision = Precision::float64;
  reference.output.lyapunov_exponents.clear();
  for (const TracerSpec& tracer : deck.tracers) {
    TracerSpec& bound =
        reference.tracers.emplace_back(helper_tracer("error bound of " + tracer.name));
    bound.decay = tracer.decay;
    bound.diffusivity = tracer.diffusivity;
    bound.settling = tracer.settling;
    bound.density = tracer.density;
  }
  return reference;
}

template <class Real>
Arithmetic arithmetic_in(const BackendTraits& traits) {
  // Both sides round, so in float64 the reference's own errors count as much again.
  const double rounding =
      (std::numeric_limits<Real>::epsilon() + std::numeric_limits<double>::epsilon()) / 2;
  return {rounding, std::numeric_limits<Real>::min(), traits.velocity_level,
          traits.velocity_weight};
}

class Validation final : private StepHooks {
 public:
  Validation(const Deck& deck, const Communicator& ranks, PluginLoader& loader, Reporter& reporter)
      : reporter_(reporter),
        tested_backend_(choose_backend(loader, ranks, deck.run.backend, deck.run.backend_origin)),
        reference_backend_(choose_backend(loader, ranks, reference_backend, "the reference")),
        problem_(deck, ranks),
        deck_(problem_.deck()),
        reference_deck_(reference_deck(deck_)) {
    require_room(problem_, {{deck_, tested_backend_}, {reference_deck_, reference_backend_}});
    const Precision precision = deck_.run.precision;
    const BackendTraits traits = tested_backend_.plugin->traits(precision, deck_.grid.dimensions);
    arithmetic_ = precision == Precision::float32 ? arithmetic_in<float>(traits)
                                                  : arithmetic_in<double>(traits);
    reporter_.note("backend: " + tested_backend_.describe(precision));
    reporter_.note("reference: " + reference_backend_.describe(Precision::float64));
    reporter_.note("grid: " + problem_.describe());
    for (const std::string& note : deck_.notes) reporter_.note(note);
    reporter_.note(
        std::format("tolerances: summed over the steps, from rounding to {:.1e}, velocity "
                    "stored to {:.1e} of its bound and weighted to {:.1e} cell",
                    arithmetic_.rounding, arithmetic_.velocity_level, arithmetic_.velocity_weight));
    tested_ = Simulation::create(problem_, deck_, *tested_backend_.plugin);
    reference_ = Simulation::create(problem_, reference_deck_, *reference_backend_.plugin);
    if (!deck_.flow) return;
    flow_.emplace(*tested_, *reference_, deck_, arithmetic_);
    reporter_.note(
        "flow: both sides take each step from the same velocity; a row shows the step nearest to "
        "its tolerance");
  }

  bool execute() {
    tested_->set_initial_state();
    reference_->set_initial_state();
    reporter_.note(std::format("{:>10} {:>8} {:>10} {:>10} {:>10} {:>10} {:>10} {:>10}  {:4}  {}",
                               "time", "step", "L1", "tolerance", "L2", "tolerance", "max",
                               "tolerance", "", "field"));
    const Stopwatch watch("stepping");
    const double end = deck_.time.duration;
    bool passed = true;
    for (bool done = false; !done;) {
      const double target = problem_.next_output(clock_.time);
      take_step(target);
      const double seconds = problem_.ranks().reduced(watch.elapsed(), MPI_MAX);
      done = clock_.time >= end ||
             clock_.step >= deck_.run.max_steps.value_or(largest<std::int64_t>) ||
             seconds >= 60 * deck_.run.max_minutes.value_or(HUGE_VAL);
      const double updates =
          static_cast<double>(deck_.grid.box().count()) * static_cast<double>(clock_.step);
      reporter_.progress({clock_.step, physical_time(), clock_.time / end, updates / seconds,
                          seconds * (end - clock_.time) / clock_.time});
      if (done || clock_.time == target) passed = compare() && passed;
    }
    reporter_.note(std::format("validation {} after {} steps, at t = {:.6g}",
                               passed ? "passed" : "FAILED", clock_.step, physical_time()));
    return passed;
  }

  /// Of the first tracer, or else of u.
  void draw_difference(const std::filesystem::path& path) {
    const HostField tested = tested_->domain().host_field();
    tested_->read(0, tested, true);
    Figure figure = difference_figure(tested_->domain(), tested, reference_->read(0));
    figure.title = std::format("{}: largest |{} - reference|",
                               tracers() > 0 ? deck_.tracers[0].name : "u", tested_backend_.name);
    figure.subtitle = std::format("t = {:.7g}", physical_time());
    problem_.ranks().on_root([&] { write_text_file(path, draw(figure)); });
    reporter_.note("wrote " + path.string());
  }

 private:
  int tracers() const { return static_cast<int>(deck_.tracers.size()); }

  void take_step(double target) {
    const Step step = tested_->plan(clock_, target);
    if (flow_) {
      flow_->take_step(clock_, step, this);
    } else {
      tested_->advance(clock_, step);
      reference_->advance(clock_, step, this);
    }
    clock_.advance(step);
    tested_->check();
    reference_->check();
  }

  bool before_advection(const Fields& fields, const Step& step) override {
    const Domain& domain = reference_->domain();
    for (int n = 0; n < tracers(); ++n) {
      domain.backend.launch(
          AddErrorBound{fields.slice(n), fields.slice(tracers() + n), step.travel(), arithmetic_,
                        deck_.grid.dimensions, deck_.refinement()},
          domain.layout.interior());
    }
    return true;
  }

  double physical_time() const { return deck_.time.physical(clock_.time); }

  bool compare() {
    bool passed = true;
    const auto report = [&](const Norms& found, const Norms& allowed, const std::string& name) {
      passed = passed && found.within(allowed);
      reporter_.note(std::format(
          "{:10.6g} {:8} {:10.2e} {:10.2e} {:10.2e} {:10.2e} {:10.2e} {:10.2e}  {:4}  {}",
          physical_time(), clock_.step, found.l1, allowed.l1, found.l2, allowed.l2, found.max,
          allowed.max, found.within(allowed) ? "ok" : "FAIL", name));
    };
    if (flow_) {
      const auto [found, allowed] = flow_->worst();
      report(found, allowed, "velocity");
    }
    for (int n = 0; n < tracers(); ++n) {
      NormSum difference;
      difference.add_difference(tested_->read(n), reference_->read(n));
      NormSum bound;
      bound.add(reference_->read(tracers() + n));
      const Norms found = difference.norms_over(problem_.ranks());
      report(found, bound.norms_over(problem_.ranks()), deck_.tracers[n].name);
    }
    return passed;
  }

  Reporter& reporter_;
  BackendChoice tested_backend_;
  BackendChoice reference_backend_;
  Problem problem_;
  const Deck& deck_;
  Deck reference_deck_;
  Arithmetic arithmetic_;
  std::unique_ptr<Simulation> tested_;
  std::unique_ptr<Simulation> reference_;
  std::optional<FlowValidation> flow_;
  Clock clock_;
};

}  // namespace

bool validate_deck(const Deck& deck, const Communicator& ranks, PluginLoader& loader,
                   Reporter& reporter, const std::filesystem::path& picture) {
  Validation validation(deck, ranks, loader, reporter);
  const bool passed = validation.execute();
  if (!picture.empty()) validation.draw_difference(picture);
  return passed;
}

}  // namespace footpoint
