#pragma once

// What the CPU peers share: the flow and tracer of inputs/abc.toml, and their command line,
//   PROGRAM CELLS STEPS RESULT
// Each takes rk2 steps at CFL 2, writes the tracer as raw float32, and prints its best step's
// seconds.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

struct AbcStep {
  explicit AbcStep(char** argv)
      : cells(std::stoi(argv[1])), steps(std::stoi(argv[2])), result(argv[3]) {}

  double centre(int index) const { return (index + 0.5) * 2 * M_PI / cells; }

  /// In cells per step.
  std::array<float, 3> velocity(int i, int j, int k) const {
    const auto wave = [&](int a, int b) {
      return static_cast<float>(std::sin(centre(a)) + std::cos(centre(b)));
    };
    return {wave(k, j), wave(i, k), wave(j, i)};
  }

  float tracer(int i, int j, int k) const {
    return static_cast<float>(1.5 + std::sin(centre(i)) * std::cos(2 * centre(j)) *
                                        std::sin(3 * centre(k)));
  }

  template <class Use>
  void for_each_cell(int margin, const Use& use) const {
    for (int k = -margin; k < cells + margin; ++k) {
      for (int j = -margin; j < cells + margin; ++j) {
        for (int i = -margin; i < cells + margin; ++i) use(i, j, k);
      }
    }
  }

  template <class Step, class Value>
  void run(const Step& step, const Value& value) const {
    double best = HUGE_VAL;
    for (int n = 0; n < steps; ++n) {
      const auto started = std::chrono::steady_clock::now();
      step();
      best = std::min(
          best, std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count());
    }
    std::vector<float> values;
    for_each_cell(0, [&](int i, int j, int k) { values.push_back(value(i, j, k)); });
    std::ofstream(result, std::ios::binary)
        .write(reinterpret_cast<const char*>(values.data()),
               static_cast<std::streamsize>(values.size() * sizeof(float)));
    std::printf("%g\n", best);
  }

  int cells;
  int steps;
  std::string result;
};
