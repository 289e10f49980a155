#pragma once

#include <gtest/gtest.h>

#include "simulation/simulation.hpp"

namespace footpoint::test {

/// A deck on one backend, run to its end.
class Trial {
 public:
  Trial(const Deck& deck, Plugin& plugin);

  /// Against the tracer's `exact`.
  Norms error(int tracer = 0) const;
  TracerSummary summary(int tracer = 0) const {
    return simulation_->transport().summarise().at(tracer);
  }
  const TracerSummary& initial_summary(int tracer = 0) const { return initial_.at(tracer); }
  /// The integral of the tracer times a weight.
  double moment(const std::string& weight, int tracer = 0) const;
  /// The largest value of an expression in x, y, z and the tracer q.
  double largest(const std::string& expression, int tracer = 0) const;
  /// The largest distance of a component from an expression, outside solids.
  double velocity_error(int axis, const std::string& exact) const;
  double mass_ratio() const { return summary().mass / initial_summary().mass; }
  const Ledger& ledger() const { return simulation_->transport().keeper(0).ledger; }
  /// The share of cells that have a Lyapunov exponent at time 0, and its largest error there.
  std::pair<double, double> compare_exponent(double horizon, double exact) const;
  const Clock& clock() const { return clock_; }
  Simulation& simulation() const { return *simulation_; }

 private:
  /// Calls `use(q, place)` for each of this rank's cells.
  void for_each_cell(const HostField& field, const std::function<void(double, Event)>& use) const;

  Plugin& plugin_;
  Problem problem_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<TracerSummary> initial_;
  Clock clock_;
};

/// The text of a deck in inputs/.
std::string example(const std::string& name);

/// The order of convergence, from errors at a spacing and at half of it.
inline double order(double coarse_error, double fine_error) {
  return std::log2(coarse_error / fine_error);
}

struct Subject {
  std::string backend;
  Precision precision;
};

void PrintTo(const Subject& subject, std::ostream* out);  // NOLINT: the name is GoogleTest's

/// Each test runs on every backend that the loader finds, in both precisions.
class Conformance : public testing::TestWithParam<Subject> {
 protected:
  void SetUp() override;

  Trial run(const std::string& deck, std::vector<std::string> overrides = {}) const;

  /// The relative error of one operation.
  static double rounding() { return GetParam().precision == Precision::float32 ? 6e-8 : 1.2e-16; }
  /// The relative change in mass that counts as none.
  static double mass_rounding() {
    return GetParam().precision == Precision::float32 ? 1e-6 : 1e-12;
  }

 private:
  Plugin* plugin_ = nullptr;
};

}  // namespace footpoint::test
