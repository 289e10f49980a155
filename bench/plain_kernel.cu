// The yardstick: one rk2 step of inputs/abc.toml with velocity in three plain arrays and no
// textures, at the best of many launch shapes. It shares no arithmetic with the engine, and has no
// ghost fill, fault check or time loop to pay for. Prints JSON.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>
#include <vector>

#include "check.hpp"

namespace {

using footpoint::cuda::check;

constexpr int halo = 4;
constexpr int margin = 32;  // before each row, so that rows start on a cache line
constexpr float cfl = 2;

struct Arrays {
  int cells, row, plane;
  float *u, *v, *w, *from, *to;

  __host__ __device__ int at(int i, int j, int k) const {
    return (k + halo) * plane + (j + halo) * row + i + margin;
  }
};

__global__ void fill(Arrays a) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) - halo;
  const int j = static_cast<int>(blockIdx.y) - halo;
  const int k = static_cast<int>(blockIdx.z) - halo;
  if (i >= a.cells + halo) return;
  const double h = 2 * std::numbers::pi / a.cells;
  const double x = (i + 0.5) * h;
  const double y = (j + 0.5) * h;
  const double z = (k + 0.5) * h;
  const int n = a.at(i, j, k);
  a.u[n] = static_cast<float>(-cfl / 2 * (sin(z) + cos(y)));
  a.v[n] = static_cast<float>(-cfl / 2 * (sin(x) + cos(z)));
  a.w[n] = static_cast<float>(-cfl / 2 * (sin(y) + cos(x)));
  a.from[n] = static_cast<float>(1.5 + sin(x) * cos(2 * y) * sin(3 * z));
}

/// A point as the element below it and its fractions.
struct Point {
  int element;
  float x, y, z;

  __device__ Point(const Arrays& a, int cell, float dx, float dy, float dz)
      : element(cell + static_cast<int>(floorf(dz)) * a.plane +
                static_cast<int>(floorf(dy)) * a.row + static_cast<int>(floorf(dx))),
        x(dx - floorf(dx)),
        y(dy - floorf(dy)),
        z(dz - floorf(dz)) {}
};

__device__ float blend(float a, float b, float t) { return fmaf(t, b - a, a); }

__device__ float linear(const Arrays& a, const float* field, const Point& p) {
  const auto line = [&](int shift) {
    const float* q = field + p.element + shift;
    return blend(__ldg(q), __ldg(q + 1), p.x);
  };
  return blend(blend(line(0), line(a.row), p.y), blend(line(a.plane), line(a.plane + a.row), p.y),
               p.z);
}

__device__ float4 cubic_weights(float t) {
  constexpr float sixth = 1.0F / 6;
  return {-sixth * t * (t - 1) * (t - 2), 0.5F * (t + 1) * (t - 1) * (t - 2),
          -0.5F * (t + 1) * t * (t - 2), sixth * (t + 1) * t * (t - 1)};
}

template <class Value>
__device__ float weigh(const float4& w, const Value& value) {
  return w.x * value(-1) + w.y * value(0) + w.z * value(1) + w.w * value(2);
}

__device__ float cubic(const Arrays& a, const float* field, const Point& p) {
  const float4 wx = cubic_weights(p.x);
  const float4 wy = cubic_weights(p.y);
  return weigh(cubic_weights(p.z), [&](int k) {
    return weigh(wy, [&](int j) {
      const float* q = field + (p.element + k * a.plane + j * a.row);
      return weigh(wx, [&](int i) { return __ldg(q + i); });
    });
  });
}

template <bool Cubic, int Column>
__global__ void step(Arrays a) {
  const int first = a.at(static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x),
                         static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y),
                         static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z) * Column);
  float value[Column];
#pragma unroll
  for (int c = 0; c < Column; ++c) {
    const int n = first + c * a.plane;
    const Point middle(a, n, __ldg(a.u + n) / 2, __ldg(a.v + n) / 2, __ldg(a.w + n) / 2);
    const Point foot(a, n, linear(a, a.u, middle), linear(a, a.v, middle), linear(a, a.w, middle));
    value[c] = Cubic ? cubic(a, a.from, foot) : linear(a, a.from, foot);
  }
#pragma unroll
  for (int c = 0; c < Column; ++c) a.to[first + c * a.plane] = value[c];
}

void launch(void (*kernel)(Arrays), dim3 grid, dim3 block, Arrays arrays) {
  void* arguments[] = {&arrays};
  check(cudaLaunchKernel(kernel, grid, block, arguments), "launch");
}

template <class Work>
double median_seconds(const Work& work) {
  std::array<cudaEvent_t, 2> marks{};
  for (auto& mark : marks) check(cudaEventCreate(&mark), "create an event");
  std::array<float, 7> times{};
  work();
  for (float& milliseconds : times) {
    cudaEventRecord(marks[0]);
    work();
    cudaEventRecord(marks[1]);
    check(cudaEventSynchronize(marks[1]), "run");
    cudaEventElapsedTime(&milliseconds, marks[0], marks[1]);
  }
  for (auto& mark : marks) cudaEventDestroy(mark);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] * 1e-3;
}

template <bool Cubic, int Column>
double best_seconds(const Arrays& a) {
  double best = HUGE_VAL;
  for (const dim3 block :
       {dim3(32, 4, 1), dim3(32, 2, 2), dim3(32, 8, 1), dim3(32, 4, 2), dim3(32, 2, 4),
        dim3(32, 4, 4), dim3(32, 8, 2), dim3(64, 2, 1), dim3(64, 4, 1), dim3(64, 2, 2),
        dim3(64, 4, 2), dim3(128, 1, 1), dim3(128, 2, 1), dim3(128, 2, 2)}) {
    const dim3 grid(a.cells / block.x, a.cells / block.y, a.cells / block.z / Column);
    best = std::min(best, median_seconds([&] { launch(step<Cubic, Column>, grid, block, a); }));
  }
  return best;
}

template <bool Cubic>
double best_rate(const Arrays& a) {
  return std::pow(a.cells, 3) / std::min({best_seconds<Cubic, 1>(a), best_seconds<Cubic, 2>(a),
                                          best_seconds<Cubic, 4>(a)});
}

}  // namespace

int main(int argc, char** argv) try {
  Arrays a{};
  a.cells = argc > 1 ? std::stoi(argv[1]) : 512;
  if (a.cells % 128 != 0 || a.cells < 128 || a.cells > 1024) {
    throw std::runtime_error("the side must be a multiple of 128, up to 1024");
  }
  const int side = a.cells + 2 * halo;
  a.row = a.cells + margin;
  a.plane = a.row * side;
  const std::size_t bytes = (static_cast<std::size_t>(a.plane) * side + margin) * sizeof(float);
  for (float** array : {&a.u, &a.v, &a.w, &a.from, &a.to})
    check(cudaMalloc(array, bytes), "allocate");
  launch(fill, dim3(side / 128 + 1, side, side), 128, a);

  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0), "query the GPU");
  const double copy =
      median_seconds([&] { cudaMemcpyAsync(a.to, a.from, bytes, cudaMemcpyDefault); });
  void* pinned = nullptr;
  check(cudaMallocHost(&pinned, bytes), "allocate on the host");
  const double download =
      median_seconds([&] { cudaMemcpyAsync(pinned, a.from, bytes, cudaMemcpyDefault); });
  const auto size = static_cast<double>(bytes);
  std::printf(R"({"device": "%s", "copy_bytes_per_second": %g, "download_bytes_per_second": %g, )"
              R"("linear": %g, "cubic": %g})"
              "\n",
              device.name, 2 * size / copy, size / download, best_rate<false>(a),
              best_rate<true>(a));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "plain_kernel: %s\n", error.what());
  return 1;
}
