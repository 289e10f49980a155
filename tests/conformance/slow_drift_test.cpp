
#include <print>

#include "conformance/conformance.hpp"

namespace footpoint::test {
namespace {

/// Lengths are in cells and times in steps. The scheme is the default one.
const std::string blob = R"deck(
grid = { cells = [21, 24, 13], lower = [-10.5, -8, -6.5], upper = [10.5, 16, 6.5], boundary = "periodic" }
time = { end = 1000, dt = 1 }
velocity = { u = 0.001 }
tracers.q.initial = "exp(-(x^2 + y^2 + z^2) / 6)"
)deck";

void expect_travel(const Trial& trial, double distance) {
  const std::string near_blob = "(y < 8)";
  const double share = trial.moment("x * " + near_blob) / trial.moment(near_blob) / distance;
  std::println("travelled {:.5f} of {}", share, distance);
  EXPECT_NEAR(share, 1, 0.01);
}

TEST_P(Conformance, DriftsAThousandthOfACellAStep) {
  expect_travel(run(blob), 1);
  expect_travel(run(blob, {"velocity.u=-1", "time={ end = 1, cfl = 0.001 }"}), -1);
}

TEST_P(Conformance, DriftsSlowlyBesideASteadyJet) {
  expect_travel(run(blob, {"velocity.u=if(abs(y - 12) < 2, 2, 0.00002)", "time.end=10000"}), 0.2);
}

TEST_P(Conformance, DriftsSlowlyBackwardsBesideAnUnsteadyJet) {
  expect_travel(run(blob, {"velocity.u=(abs(y - 12) < 2) * (1.5 + sin(t / 300) / 2) - 0.00002",
                           "time.end=10000"}),
                -0.2);
}

}  // namespace
}  // namespace footpoint::test
