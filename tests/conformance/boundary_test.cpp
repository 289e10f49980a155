#include <gmock/gmock.h>

#include <format>

#include "conformance/conformance.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint::test {
namespace {

const std::string box = R"deck(
grid = { cells = [23, 19, 17], lower = [0, 0, 0], upper = [1, 1, 1], boundary = "open" }
time = { end = 0.5, cfl = 1 }
velocity = { u = 0 }
tracers.q = {}
)deck";

/// Calls `test(axis, component, sign)` for a flow that enters through each of the six faces.
template <class Test>
void for_each_face(const Test& test) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const int sign : {1, -1}) {
      SCOPED_TRACE(std::format("along {}, sign {}", axis_names[axis], sign));
      test(axis_names[axis], component_names[axis], sign);
    }
  }
}

TEST_P(Conformance, TakesInflowThroughEachFace) {
  for_each_face([&](char axis, char component, int sign) {
    // A ramp in time at the face is a ramp in space behind it.
    const std::string ramp = std::format("2.5 + t - {} * ({} - 0.5)", sign, axis);
    for (const double cfl : {0.3, 2.5, 10.0}) {
      std::vector<std::string> deck{std::format("velocity.{}={}", component, sign),
                                    std::format("time.cfl={}", cfl), "tracers.q.inflow=3 + t",
                                    "tracers.q.initial=" + ramp, "tracers.q.exact=" + ramp};
      // Cubic feels the flat ghost cells of the outflow, in the last of 17 cells or more.
      EXPECT_LT(run(box, deck).error().l1, 0.5 / (17 * 17)) << cfl;
      deck.emplace_back("scheme.interpolation=linear");
      EXPECT_LT(run(box, deck).error().max, 200 * rounding()) << cfl;
    }
  });
}

TEST_P(Conformance, TakesASlantedInflowAtThePlaceWhereItCrosses) {
  const std::string plane = "x - 2 * y + z + t";
  const Trial trial = run(
      box, {"velocity={ u = 1, v = 0.5, w = -1 }", "time.cfl=4", "scheme.interpolation=linear",
            "tracers.q.initial=" + plane, "tracers.q.inflow=" + plane, "tracers.q.exact=" + plane});
  // Not exact: beside an outflow face, a ghost cell's path misses the inflow face.
  EXPECT_LT(trial.error().l1, 1e-4);
}

TEST_P(Conformance, LetsATracerOutThroughEachFaceAndTakesNoInflowThere) {
  for_each_face([&](char axis, char component, int sign) {
    const Trial trial =
        run(box, {std::format("velocity.{}={}", component, sign), "time={ end = 1.6, cfl = 1.5 }",
                  "tracers.q.initial=1",
                  std::format("tracers.q.inflow=5 * ({} * ({} - 0.5) > 0)", sign, axis)});
    EXPECT_EQ(trial.summary().minimum, 0);
    EXPECT_LT(trial.summary().maximum, 1e-4);
  });
}

TEST_P(Conformance, LetsNothingInThroughAWall) {
  for_each_face([&](char axis, char component, int sign) {
    // The flow runs from one wall to the other, where tan(πs/2) grows as exp(±πt).
    const Trial trial =
        run(box, {std::format("velocity.{}={} * sin(pi * {})", component, sign, axis),
                  "grid.boundary=wall", "time={ end = 0.2, cfl = 2 }", "tracers.q.inflow=100",
                  std::format("tracers.q.initial=cos(pi * {})", axis),
                  std::format("tracers.q.exact=cos(2 * atan2(tan(pi * {} / 2), exp({} * pi * t)))",
                              axis, sign)});
    EXPECT_LT(trial.error().max, 0.025);
    EXPECT_LT(trial.error().l1, 0.007);
  });
}

TEST_P(Conformance, RunsOnGridsThinnerThanItsStencil) {
  const Trial trial =
      run(box, {"grid.cells=[1, 2, 31]", "grid.boundary=periodic", "time.cfl=3.3",
                "velocity={ u = 50, v = -9, w = 1 }", "tracers.q.initial=sin(2*pi*z)",
                "tracers.q.exact=sin(2*pi*(z - t))", "scheme.limiter=false"});
  EXPECT_LT(trial.error().max, 1e-3);
}

TEST_P(Conformance, NamesTheStepAndPlaceOfAValueThatIsNotFinite) {
  const auto fails_with = [&](const std::vector<std::string>& overrides, const char* message) {
    EXPECT_THAT([&] { run(box, overrides); },
                testing::ThrowsMessage<SharedError>(testing::HasSubstr(message)));
  };
  fails_with({"tracers.q.initial=log(0.9 - z)"}, "'q' is not finite at step 0, in cell (0, 0, 15)");
  fails_with({"velocity.v=-1", "time.dt=0.01", "tracers.q.inflow=if(t > 0.205, log(0.5 - x), 0)"},
             "'q' is not finite at step 22, in cell (11, 18, 0)");
  // The bound on the speed cannot see this one cell, so the kernel has to.
  fails_with({"time.dt=0.1",
              "velocity.w=min(0.1, sqrt(abs(x - 0.5) + abs(y - 0.5) + z - 0.03 * (t > 0.2)))"},
             "velocity w is not finite at step 3, in cell (11, 9, 0)");
}

}  // namespace
}  // namespace footpoint::test
