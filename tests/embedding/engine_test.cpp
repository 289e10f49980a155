// Uses the library as a host program would, through its public headers alone.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cmath>
#include <csignal>
#include <format>
#include <numbers>
#include <random>

#ifdef FOOTPOINT_HAS_CUDA
#include <cuda_runtime.h>
#endif

#include "footpoint/engine.hpp"

namespace footpoint {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::array<int, 3> grid{37, 11, 9};
constexpr double turn = 2 * std::numbers::pi;

int rank() {
  int value = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &value);
  return value;
}

std::string deck_for(const std::string& backend) {
  return R"deck(
run.backend = ")deck" +
         backend + R"deck("
time.cfl = 2
grid = { cells = [37, 11, 9], lower = [0, 0, 0], upper = [1, 1, 1], boundary = { x = "periodic", y = "periodic" }, solid = "(x-0.8)^2 + (y-0.5)^2 < 0.01" }
tracers.dye = { initial = "sin(2*pi*x) * cos(2*pi*y) + z", inflow = 0.5 }
tracers.gas = { source = "x * (1 + sin(t))", diffusivity = 1e-3, density = true }
)deck";
}

/// Four uneven blocks, of which some are thinner than a halo, in an order of the host's own.
Share own_share() {
  const int place = (3 * rank() + 1) % 4;
  return {{place % 2 == 0 ? 0 : 35, 0, place < 2 ? 0 : 3},
          {place % 2 == 0 ? 35 : 2, grid[1], place < 2 ? 3 : 6}};
}

/// Off the heap, so that the mock GPU can use it, and pinned, so that a real one can.
std::shared_ptr<void> allocate_for_any_device(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
#ifdef FOOTPOINT_HAS_CUDA
  cudaHostRegister(memory, bytes, cudaHostRegisterPortable);  // fails where there is no GPU
#endif
  return {memory, [bytes](void* start) {
#ifdef FOOTPOINT_HAS_CUDA
            cudaHostUnregister(start);
#endif
            munmap(start, bytes);
          }};
}

/// A block's values with a margin of NaN round them.
template <class Real>
class Padded {
 public:
  explicit Padded(const Share& share, bool x_fastest = true) : share_(share) {
    const std::int64_t x = share.cells[0] + 2;
    const std::int64_t y = share.cells[1] + 2;
    const std::int64_t z = share.cells[2] + 2;
    strides_ = x_fastest ? Input::Strides{1, x, x * y} : Input::Strides{y * z, z, 1};
    const std::size_t bytes = x * y * z * sizeof(Real);
    memory_ = std::static_pointer_cast<Real>(allocate_for_any_device(bytes));
    std::fill_n(memory_.get(), x * y * z, NAN);
  }

  Real& at(const std::array<int, 3>& cell) const {
    std::int64_t place = 0;
    for (int axis = 0; axis < 3; ++axis)
      place += (cell[axis] - share_.first[axis] + 1) * strides_[axis];
    return memory_.get()[place];
  }

  template <class Use>
  void for_each(const Use& use) const {
    const auto& [first, cells] = share_;
    for (int n = 0; n < cells[0] * cells[1] * cells[2]; ++n) {
      const std::array cell{first[0] + n % cells[0], first[1] + n / cells[0] % cells[1],
                            first[2] + n / cells[0] / cells[1]};
      use(cell, at(cell));
    }
  }

  template <class View>
  View view(Place place = Place::host) const {
    return {&at(share_.first), place, strides_};
  }

 private:
  Share share_;
  Input::Strides strides_{};
  std::shared_ptr<Real> memory_;
};

/// Takes seeded steps, some longer than the deck's cfl, and returns the dye.
template <class Real>
Padded<Real> stir(Engine& engine, Place place, bool x_fastest = true) {
  std::mt19937 random(1);
  const Share share = engine.share();
  const Padded<Real> parts[] = {Padded<Real>(share, x_fastest), Padded<Real>(share, x_fastest),
                                Padded<Real>(share, x_fastest)};
  for (int step = 0; step < 4; ++step) {
    std::vector<Input> velocity;
    for (int axis = 0; axis < 3; ++axis) {
      const int other = (axis + 1) % 3;
      parts[axis].for_each([&](const auto& cell, Real& value) {
        value = static_cast<float>(std::sin(turn * cell[other] / grid[other] + step));
      });
      velocity.push_back(parts[axis].template view<Input>(place));
    }
    engine.step(std::uniform_real_distribution(0.01, 0.15)(random), velocity);
  }
  Padded<Real> dye(share, x_fastest);
  engine.read("dye", dye.template view<Output>(place));
  return dye;
}

class Embedded : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    try {
      engine.emplace(MPI_COMM_WORLD, footpoint::Setup{deck_for(GetParam()), own_share()});
    } catch (const Error& error) {
      if (GetParam() != "cuda_texture" || std::getenv("FOOTPOINT_REQUIRE_GPU") != nullptr)
        FAIL() << error.what();
      GTEST_SKIP() << "needs a GPU: " << error.what();
    }
  }

  Engine& shared() { return engine.value(); }

  static Place fastest_place() { return GetParam() == "portable" ? Place::host : Place::device; }

  std::optional<Engine> engine;
};

TEST_P(Embedded, GivesTheSameBitsForAnyBlocksAndArrays) {
  Engine alone(MPI_COMM_SELF, {deck_for(GetParam())});
  const Padded<double> whole = stir<double>(alone, Place::host, false);
  stir<float>(shared(), fastest_place()).for_each([&](const auto& cell, float value) {
    ASSERT_EQ(value, whole.at(cell));
  });
  EXPECT_EQ(shared().summary("gas").mass, alone.summary("gas").mass);
  EXPECT_GT(alone.summary("gas").mass, 0.05);
  EXPECT_EQ(shared().time(), alone.time());
}

TEST_P(Embedded, CarriesAWrittenTracerTheRightDistance) {
  Engine flat(MPI_COMM_WORLD, {"run.backend = '" + GetParam() + R"deck('
grid = { cells = [40, 12], lower = [0, 0], upper = [4, 3], boundary = "periodic" }
time.start = 5
tracers.q = {})deck"});
  const Share share = flat.share();
  const int count = share.cells[0] * share.cells[1];
  const auto wave = [&](int n, int x, int y) {
    const int row = n / share.cells[0];
    return std::sin(turn * (share.first[0] + n % share.cells[0] - x) / 40) +
           std::cos(turn * (share.first[1] + row - y) / 12);
  };
  std::vector<double> q(count);
  for (int n = 0; n < count; ++n) q[n] = wave(n, 0, 0);
  flat.write("q", q.data());
  const std::vector<float> u(count, 0.6F);
  const std::vector<float> v(count, -0.5F);
  flat.step(2, {u.data(), v.data()}, {{0.6, 0.5}});
  flat.read("q", q.data());
  EXPECT_EQ(flat.time(), 7);
  for (int n = 0; n < count; ++n) ASSERT_NEAR(q[n], wave(n, 12, -4), 0.01);
}

TEST_P(Embedded, GivesTheSameBitsWhateverTheEarlierSpeed) {
  const Padded<float> wave(own_share());
  const auto velocity = wave.view<Input>(fastest_place());
  const auto dye_after = [&](double earlier) {
    Engine fresh(MPI_COMM_WORLD, {deck_for(GetParam()), own_share()});
    for (const double size : {earlier, 0.7}) {
      wave.for_each([&](const auto& cell, float& value) {
        value = static_cast<float>(size * std::cos(cell[0] + 2 * cell[1] + 3 * cell[2]));
      });
      fresh.write("dye", velocity);
      fresh.step(0.01, {velocity, velocity, velocity});
    }
    const Padded<float> dye(own_share());
    fresh.read("dye", dye.view<Output>());
    return dye;
  };
  const Padded<float> expected = dye_after(0.7);
  for (const double earlier : {0.0, 0.3, 0.9, 5.0}) {
    dye_after(earlier).for_each(
        [&](const auto& cell, float value) { ASSERT_EQ(value, expected.at(cell)) << earlier; });
  }
}

TEST_P(Embedded, FindsTheFastestCellAnywhere) {
  std::mt19937 random(2);
  Engine open(MPI_COMM_WORLD, {"run.backend = '" + GetParam() + R"deck('
grid = { cells = [37, 11, 9], lower = [0, 0, 0], upper = [37, 11, 9] }
tracers.q = {})deck"});
  const Padded<float> still(open.share());
  still.for_each([](const auto& /*cell*/, float& value) { value = 0; });
  const Padded<float> spiked(open.share());
  for (int trial = 0; trial < 30; ++trial) {
    std::array<int, 3> place{};
    for (int axis = 0; axis < 3; ++axis)
      place[axis] = std::uniform_int_distribution(0, grid[axis] - 1)(random);
    const float size = std::uniform_real_distribution(2.0F, 9.0F)(random);
    spiked.for_each([&](const auto& cell, float& value) { value = cell == place ? -size : 1; });
    std::vector velocity(3, still.view<Input>(fastest_place()));
    velocity[trial % 3] = spiked.view<Input>(fastest_place());
    EXPECT_THAT([&] { open.step(1e6, velocity); },
                ThrowsMessage<Error>(HasSubstr(std::format("move {:.3g} cells", size * 1e6))));
  }
}

TEST_P(Embedded, IgnoresTheVelocityInSolids) {
  Engine walled(MPI_COMM_WORLD, {"run.backend = '" + GetParam() + R"deck('
grid = { cells = [37, 11, 9], lower = [0, 0, 0], upper = [37, 11, 9], boundary = { x = "periodic" }, solid = "max(x - 5, z - 4) < 0" }
tracers.q = { initial = 1, inflow = 1 })deck"});
  const Padded<float> values(walled.share());
  values.for_each(
      [](const auto& cell, float& value) { value = cell[0] < 5 && cell[2] < 4 ? NAN : 0.3F; });
  const auto view = values.view<Input>(fastest_place());
  for (int step = 0; step < 2; ++step) walled.step(1, {view, view, view});
  EXPECT_NEAR(walled.summary("q").minimum, 1, 1e-5);
  EXPECT_NEAR(walled.summary("q").maximum, 1, 1e-5);
}

TEST_P(Embedded, TakesNoSubstepWithinTheCfl) {
  Engine flat(MPI_COMM_WORLD, {"run.backend = '" + GetParam() + R"deck('
grid = { cells = [40, 12], lower = [0, 0], upper = [40, 12], boundary = "periodic" }
time.cfl = 3
scheme.interpolation = "linear"
tracers.q.initial = "abs(x - 18.5) < 0.1")deck"});
  const std::size_t count = std::size_t{1} * flat.share().cells[0] * flat.share().cells[1];
  const std::vector<float> u(count, 0.625F);
  const std::vector<float> v(count, 0);
  for (int step = 0; step < 2; ++step) flat.step(4.8, {u.data(), v.data()});
  // A move of three whole cells keeps the stripe sharp. Two of one and a half would blur it.
  EXPECT_NEAR(flat.summary("q").maximum, 1, 1e-3);
}

TEST_P(Embedded, RefusesBadInputOnAllRanksAndLosesNothing) {
  const double mass = shared().summary("dye").mass;
  const Padded<float> values(own_share());
  values.for_each([](const auto& /*cell*/, float& value) { value = 1; });
  const auto good = values.view<Input>();
  const auto refused = [](const auto& call, const char* message) {
    EXPECT_THAT(call, ThrowsMessage<Error>(HasSubstr(message)));
  };
  refused([&] { shared().step(0.1, {good, good}); }, "needs 3 arrays");
  refused([&] { shared().step(rank() == 2 ? 0.2 : 0.1, {good, good, good}); }, "the same dt");
  refused([&] { shared().step(rank() == 2 ? NAN : 0.1, {good, good, good}); }, "dt must be");
  refused([&] { shared().step(1e9, {good, good, good}); }, "the limit is");
  refused([&] { shared().step(0.1, {good, good, static_cast<float*>(nullptr)}); }, "is null");
  refused([&] { shared().summary("die"); }, "did you mean 'dye'");
  double wide = 0;
  refused([&] { shared().read("dye", {&wide, Place::device}); }, "device");
  if (rank() == 3) values.at(own_share().first) = NAN;
  refused([&] { shared().step(0.1, {good, good, good}); },
          "velocity u has a value that is not finite");
  refused([&] { shared().write("dye", good); }, "not finite");
  EXPECT_EQ(shared().summary("dye").mass, mass);
  EXPECT_EQ(shared().time(), 0);
}

TEST_P(Embedded, StopsIfTheVelocityExceedsItsBound) {
  const Padded<float> values(own_share());
  values.for_each([](const auto& /*cell*/, float& value) { value = 1; });
  const auto view = values.view<Input>();
  for (const double bound : {0.5, 0.0}) {
    Engine fresh(MPI_COMM_WORLD, {deck_for(GetParam()), own_share()});
    EXPECT_THAT([&] { fresh.step(0.01, {view, view, view}, {{1, bound, 1}}); },
                ThrowsMessage<Error>(HasSubstr("velocity v is too fast")));
    EXPECT_THAT([&] { fresh.summary("dye"); }, ThrowsMessage<Error>(HasSubstr("cannot go on")));
  }
  const std::array only_v{HUGE_VAL, 1.0, HUGE_VAL};
  shared().step(0.01, {view, view, view}, only_v);
  const Padded<float> faster(own_share());
  faster.for_each([](const auto& /*cell*/, float& value) { value = 2; });
  EXPECT_THAT([&] { shared().step(0.01, {view, faster.view<Input>(), view}, only_v); },
              ThrowsMessage<Error>(HasSubstr("velocity v is too fast")));
}

INSTANTIATE_TEST_SUITE_P(Backends, Embedded,
                         testing::Values("portable", "cuda_texture", "simulated_gpu"));

TEST(Setup, IsRefusedOnAllRanks) {
  const auto refused = [](const footpoint::Setup& setup, const char* message) {
    EXPECT_THAT([&] { Engine(MPI_COMM_WORLD, setup); }, ThrowsMessage<Error>(HasSubstr(message)));
  };
  const std::string deck = deck_for("portable");
  refused({deck + "velocity.u = 1"}, "the host program gives the velocity");
  refused({deck + "time.dt = 1"}, "chooses the steps");
  refused({deck + "output.every = 1"}, "writes no files");
  refused({deck + (rank() == 1 ? "tracers.ink = {}" : "")}, "the same deck");
  refused({deck, Share{{}, grid}}, "cover the grid once");
  refused({deck, Share{{rank() * 10, 0, 0}, {10, 11, 9}}}, "rank 3 is empty or outside");
  refused({deck, Share{{rank() * 9, 0, 0}, {9, 11, 9}}}, "cover the grid once");
  refused({deck, rank() == 0 ? std::optional(own_share()) : std::nullopt}, "on all ranks");
}

TEST(Library, PrintsNothingAndLeavesSignalsAlone) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Engine engine(MPI_COMM_WORLD, {deck_for("portable")});
  stir<float>(engine, Place::host);
  EXPECT_THROW(Engine(MPI_COMM_WORLD, {deck_for("portable") +
                                       "tracers.ink.initial = { file = '/', variable = 'a' }"}),
               Error);
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  for (const int number : {SIGINT, SIGTERM, SIGUSR1})
    EXPECT_EQ(std::signal(number, SIG_DFL), SIG_DFL);
}

}  // namespace
}  // namespace footpoint

int main(int argc, char** argv) {
  const footpoint::Setup setup{footpoint::deck_for("portable")};
  EXPECT_THROW(footpoint::Engine(MPI_COMM_WORLD, setup), footpoint::Error);
  MPI_Init(&argc, &argv);
  testing::InitGoogleTest(&argc, argv);
  const footpoint::Engine outlives_mpi(MPI_COMM_WORLD, setup);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
