#include <numbers>

#include "deck/deck.hpp"
#include "generators.hpp"

namespace footpoint::test {
namespace {

Axis uneven_axis(double lowest, double highest) {
  std::vector<double> centres{0};
  for (int n = pick(2, 12); n > 0; --n) centres.push_back(centres.back() + pick_real(0.3, 1));
  const double last = centres.back();
  for (double& centre : centres) centre = lowest + (highest - lowest) * centre / last;
  return Axis::centred_on(centres);
}

TEST(Axis, IndicesAndCoordinatesAreInverses) {
  EXPECT_TRUE(rc::check([] {
    const Axis axis = uneven_axis(-3, 40);
    const double index = pick_real(-2, axis.cells + 1);
    RC_ASSERT(std::fabs(axis.index_of(axis.at(index)) - index) < 1e-10);
    const double smooth = axis.smooth_index_of(axis.at(index));
    RC_ASSERT(smooth >= std::floor(index - 1e-9) && smooth <= std::ceil(index + 1e-9));
    RC_ASSERT(axis.smooth_index_of(axis.at(index + 0.01)) > smooth);
  }));
}

TEST(Geometry, CellsOnASphereAddUpToItsZoneHoweverRefined) {
  EXPECT_TRUE(rc::check([] {
    Geometry grid{.spherical = true};
    grid.axes = {uneven_axis(10, 100), uneven_axis(-40, 50), uneven_axis(0, 9)};
    grid.measure();
    const auto face = [&](int axis, int side) {
      return grid.centre(axis, side * grid.cells[axis] - 0.5);
    };
    constexpr double degree = std::numbers::pi / 180;
    const double exact = (face(0, 1) - face(0, 0)) * (face(2, 1) - face(2, 0)) *
                         (std::sin(face(1, 1) * degree) - std::sin(face(1, 0) * degree)) / degree;

    const Geometry fine = grid.refined({pick(1, 4), pick(1, 4), pick(1, 3)});
    double volume = 0;
    for (int n = 0; n < fine.box().count(); ++n)
      volume += fine.metrics().volume(fine.box().cell_numbered(n));
    RC_ASSERT(std::fabs(volume * fine.cell_volume() / exact - 1) < 1e-11);
  }));
}

TEST(Sampling, BlocksShareOutEverySampleOnce) {
  EXPECT_TRUE(rc::check([] {
    const int first = pick(0, 20);
    const Sampling sampling{{{first, 0, 0}, {pick(first + 1, 31), 1, 1}}, {pick(1, 9), 1, 1}};
    int next = 0;
    for (int from = 0, to = 0; from < 30; from = to) {
      to = pick(from + 1, 31);
      const Box own = sampling.within({{from, 0, 0}, {to, 1, 1}});
      for (int n = own.lower[0]; n < own.upper[0]; ++n) {
        const int cell = first + n * sampling.stride[0];
        RC_ASSERT(n == next++ && cell >= from && cell < to);
      }
    }
    RC_ASSERT(next == 1 + (sampling.box.extent(0) - 1) / sampling.stride[0]);
  }));
}

}  // namespace
}  // namespace footpoint::test
