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
  TracerSummary summary(int tracer = 0) const { return simulation_->summarise(tracer); }
  const TracerSummary& initial_summary(int tracer = 0) const { return initial_.at(tracer); }
  /// The integral of the tracer times a weight.
  double moment(const std::string& weight, int tracer = 0) const;
  const Clock& clock() const { return clock_; }
  Simulation& simulation() const { return *simulation_; }

 private:
  Problem problem_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<TracerSummary> initial_;
  Clock clock_;
};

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
  /// The error of a stored velocity, as a fraction of its bound.
  double velocity_error() const;

 private:
  Plugin* plugin_ = nullptr;
};

}  // namespace footpoint::test
