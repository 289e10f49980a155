#include <algorithm>

#include "numerics/arrival.hpp"
#include "numerics/quantisation.hpp"
#include "numerics/tally.hpp"
#include "transport/diffusion.hpp"
#include "unit/generators.hpp"

namespace footpoint::test {
namespace {

template <int Points>
void reproduces_polynomials() {
  const Vec3<double> at{pick_real(0, 1), pick_real(0, 1), pick_real(0, 1)};
  const Index3 degree{pick(0, Points), pick(0, Points), pick(0, Points)};
  const auto monomial = [&](const auto& p) {
    return std::pow(p[0], degree[0]) * std::pow(p[1], degree[1]) * std::pow(p[2], degree[2]);
  };
  const Stencil<3, Points, double> stencil(at);
  RC_ASSERT(std::fabs(stencil.interpolate(monomial) - monomial(at)) < 1e-11);
}

TEST(Interpolation, IsExactUpToItsDegree) {
  EXPECT_TRUE(rc::check(reproduces_polynomials<2>));
  EXPECT_TRUE(rc::check(reproduces_polynomials<4>));
  EXPECT_TRUE(rc::check(reproduces_polynomials<6>));
}

TEST(Interpolation, KeepsAConstantToTheLastBit) {
  EXPECT_TRUE(rc::check([] {
    const auto random = [] { return static_cast<float>(pick_real(0, 1)); };
    const float constant = random();
    const Stencil<3, 4, float> stencil({random(), random(), random()});
    RC_ASSERT(stencil.interpolate([&](const Index3&) { return constant; }) == constant);
  }));
}

TEST(Arrival, StaysWithinRangeWhateverTheCorrectionDoes) {
  EXPECT_TRUE(rc::check([] {
    float values[6][6];
    for (auto& row : values) {
      for (float& value : row) value = static_cast<float>(std::clamp(pick_real(-1, 2), 0.0, 1.0));
    }
    const Range range{0, 1};
    const auto arrival = arrive<2, 6, true>(
        Vec3<float>{static_cast<float>(pick_real(0, 1)), static_cast<float>(pick_real(0, 1))},
        MemoryReader<float>{&values[2][2], 6, 0}, &range);
    RC_ASSERT(arrival.value - std::fabs(arrival.slack) >= 0);
    RC_ASSERT(arrival.value + std::fabs(arrival.slack) / 2 <= 1);
  }));
}

TEST(Diffusion, SeriesIsTheExponential) {
  EXPECT_TRUE(rc::check([] {
    const double z = std::pow(10, pick_real(-6, 5));
    const double angle = M_PI * std::pow(pick_real(0, 1), 4);
    const std::vector<double> series = exponential_series(z, 1e-12);
    double sum = 0;
    for (std::size_t k = 0; k < series.size(); ++k)
      sum += series[k] * std::cos(static_cast<double>(k) * angle);
    RC_ASSERT(std::fabs(sum - std::exp(-2 * z * std::pow(std::sin(angle / 2), 2))) < 1e-11);
  }));
}

TEST(Dither, AveragesToTheValue) {
  EXPECT_TRUE(rc::check([](bool steady) {
    const int fine = pick(-Dither::levels, Dither::levels) * (pick(0, 2) == 0 ? 65535 : 1);
    const int writes = pick(1, 3000);
    double sum = 0;
    for (int n = 0; n < writes; ++n) sum += Dither::for_write(n, steady).level(fine);
    RC_ASSERT(std::fabs(sum - writes * (fine / 65536.0)) <=
              (steady ? 0.5 : 2 + std::log(writes) / 2));
  }));
}

TEST(Dither, KeepsZeroAndTheBoundsExact) {
  for (std::uint32_t n = 0; n < 1000; ++n) {
    const Dither dither = Dither::for_write(n, n % 2 == 0);
    EXPECT_EQ(dither.level(0), 0);
    EXPECT_EQ(dither.level(Dither::levels * 65536), Dither::levels);
    EXPECT_EQ(dither.level(-Dither::levels * 65536), -Dither::levels);
  }
}

TEST(FixedPoint, SumsAccuratelyAtAnyScale) {
  EXPECT_TRUE(rc::check([] {
    const double magnitude = std::pow(10, pick(-200, 200));
    const FixedPoint fixed = FixedPoint::for_sum(magnitude, std::int64_t{1} << pick(5, 32));
    std::int64_t sum[2]{};
    long double exact = 0;
    for (int n = 0; n < 32; ++n) {
      const double value = magnitude * pick_real(-1, 1);
      fixed.add(value, sum);
      exact += value;
    }
    RC_ASSERT(std::fabs(fixed.value(sum) - exact) < 1e-14 * magnitude);
  }));
}

TEST(OrderedKey, KeepsOrderAndValue) {
  EXPECT_TRUE(rc::check([](double a, double b) {
    RC_PRE(a != b);
    RC_ASSERT((a < b) == (ordered_key(a) < ordered_key(b)));
    RC_ASSERT(from_ordered_key(ordered_key(a)) == a);
  }));
}

}  // namespace
}  // namespace footpoint::test
