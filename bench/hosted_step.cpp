// Times Engine::step on the ABC flow, with the velocity in the backend's own memory.
//   hosted_step BACKEND CELLS
#include <chrono>
#include <cmath>
#include <iostream>
#include <numbers>
#include <print>
#include <stdexcept>

#ifdef FOOTPOINT_HAS_CUDA
#include <cuda_runtime.h>
#endif

#include "footpoint/engine.hpp"

namespace {

footpoint::Input on_device([[maybe_unused]] const std::vector<float>& values) {
#ifdef FOOTPOINT_HAS_CUDA
  float* copy = nullptr;
  const std::size_t bytes = values.size() * sizeof(float);
  if (cudaMalloc(&copy, bytes) == cudaSuccess &&
      cudaMemcpy(copy, values.data(), bytes, cudaMemcpyHostToDevice) == cudaSuccess &&
      cudaDeviceSynchronize() == cudaSuccess)
    return {copy, footpoint::Place::device};
#endif
  throw std::runtime_error("cannot copy the velocity to the device");
}

void measure(const std::string& backend, int side, const std::string& scheme) {
  const std::string cells = std::to_string(side);
  footpoint::Engine engine(MPI_COMM_WORLD, {"run.backend = '" + backend + "'\ngrid.cells = [" +
                                            cells + "," + cells + "," + cells + R"deck(]
grid.lower = [0, 0, 0]
grid.upper = ["2*pi", "2*pi", "2*pi"]
grid.boundary = "periodic"
time.cfl = 2
tracers.dye.initial = "1.5 + sin(x) * cos(2*y) * sin(3*z)"
)deck" + scheme});
  const double spacing = 2 * std::numbers::pi / side;
  std::vector<double> sines;
  std::vector<double> cosines;
  for (int n = 0; n < side; ++n) {
    sines.push_back(std::sin((n + 0.5) * spacing));
    cosines.push_back(std::cos((n + 0.5) * spacing));
  }
  std::vector<float> parts[3];
  std::vector<footpoint::Input> velocity;
  for (int axis = 0; axis < 3; ++axis) {
    parts[axis].reserve(std::size_t{1} * side * side * side);
    for (int row = 0; row < side * side; ++row) {
      for (int cell[] = {0, row % side, row / side}; cell[0] < side; ++cell[0])
        parts[axis].push_back(sines[cell[(axis + 2) % 3]] + cosines[cell[(axis + 1) % 3]]);
    }
    velocity.push_back(engine.has_device() ? on_device(parts[axis]) : parts[axis].data());
  }
  std::vector<float> dye(parts[0].size());
  engine.read("dye", dye.data());
  const int steps = engine.has_device() ? 160 : 20;
  const auto time = [&](const std::vector<footpoint::Input>& in_odd_steps,
                        const std::optional<std::array<double, 3>>& fastest = {}) {
    engine.write("dye", dye.data());
    engine.step(spacing, velocity, fastest);
    const auto start = std::chrono::steady_clock::now();
    for (int step = 1; step <= steps; ++step)
      engine.step(spacing, step % 2 == 1 ? in_odd_steps : velocity, fastest);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    std::print("{:g} ", static_cast<double>(parts[0].size()) * steps / spent.count());
  };
  time(velocity);
  time(velocity, {{2, 2, 2}});
  // The worst case: the size of u crosses a power of two at every step.
  std::vector<float> slower = parts[0];
  for (float& value : slower) value /= 2;
  time({engine.has_device() ? on_device(slower) : slower.data(), velocity[1], velocity[2]});
  std::println();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return footpoint::exit_bad_input;
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);  // spares Open MPI a daemon
  MPI_Init(nullptr, nullptr);
  try {
    for (const char* scheme : {"scheme.interpolation = 'linear'\ntracers.dye.conserve = false", ""})
      measure(argv[1], std::stoi(argv[2]), scheme);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, footpoint::exit_failure);
  }
  MPI_Finalize();
}
