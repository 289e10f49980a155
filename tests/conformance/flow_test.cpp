
#include <format>

#include "conformance/conformance.hpp"

namespace footpoint::test {
namespace {

/// Taylor-Green's decaying vortex, carried along so that its paths matter.
const std::string vortex = R"deck(
grid = { cells = [24, 24], lower = [0, 0], upper = ["2*pi", "2*pi"], boundary = "periodic" }
time = { end = 2 }
[flow]
viscosity = 0.05
initial = { u = "1 + sin(x) * cos(y)", v = "0.5 - cos(x) * sin(y)" }
)deck";

const std::string duct = R"deck(
grid = { cells = [5, 16], lower = [0, 0], upper = [0.4, 1], boundary = { x = "periodic", y = "wall" } }
time = { end = 4 }
flow = { viscosity = 0.5 }
)deck";

TEST_P(Conformance, SolvesADecayingVortexAtSecondOrder) {
  const auto error = [&](int cells) {
    return run(vortex, {std::format("grid.cells=[{0}, {0}]", cells)})
        .velocity_error(0, "1 + sin(x - 2) * cos(y - 1) * exp(-0.2)");
  };
  const double fine = error(96);
  EXPECT_GT(order(error(48), fine), 1.8);
  EXPECT_LT(fine, 1.5e-3);
}

TEST_P(Conformance, SolvesABeltramiFlowOnUnequalOddCells) {
  const Trial trial = run(R"deck(
grid = { cells = [17, 23, 19], lower = [0, 0, 0], upper = ["2*pi", "2*pi", "2*pi"], boundary = "periodic" }
time = { end = 0.5, cfl = 0.7 }
flow = { viscosity = 0.2, initial = { u = "sin(z) + cos(y)", v = "sin(x) + cos(z)", w = "sin(y) + cos(x)" } }
)deck");
  EXPECT_LT(trial.velocity_error(0, "(sin(z) + cos(y)) * exp(-0.1)"), 0.02);
  EXPECT_LT(trial.velocity_error(2, "(sin(y) + cos(x)) * exp(-0.1)"), 0.02);
}

TEST_P(Conformance, ShearsBetweenWalls) {
  EXPECT_LT(run(duct, {"flow.boundary.y=[{ u = -1 }, { u = 2 }]"}).velocity_error(0, "3*y - 1"),
            1e-4);
  // The mirror image at a wall shifts a parabola by a quarter of a cell's square.
  EXPECT_LT(run(duct, {"flow.force.u=1"}).velocity_error(0, "y * (1 - y) + 1 / 1024"), 1e-4);
  EXPECT_LT(run(duct, {"flow.force.u=0.1 * t", "flow.boundary=free_slip"}).velocity_error(0, "0.8"),
            0.02);
}

TEST_P(Conformance, TreatsASolidSlabAsAWall) {
  const Trial trial = run(duct, {"flow.force.u=1", "grid.cells=[5, 20]", "grid.upper=[0.4, 1.25]",
                                 "grid.boundary=periodic", "grid.solid=y > 1"});
  EXPECT_LT(trial.velocity_error(0, "y * (1 - y) + 1 / 1024"), 1e-4);
}

TEST_P(Conformance, PassesAParabolaFromInflowToOutflow) {
  for (const char* viscosity : {"flow.viscosity=0.05", "flow.viscosity=5"}) {
    const Trial trial =
        run(duct, {"grid.cells=[21, 16]", "grid.upper=[1.5, 1]", "grid.boundary={ y = 'wall' }",
                   "flow.boundary.x=['outflow', { u = '-6 * y * (1 - y)' }]", viscosity});
    EXPECT_LT(trial.velocity_error(0, "-6 * y * (1 - y)"), 0.006) << viscosity;
  }
}

}  // namespace
}  // namespace footpoint::test
