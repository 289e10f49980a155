// A small solver of its own, for vortex blobs in a periodic square, that has Footpoint stir dye.
#include <cmath>
#include <complex>
#include <footpoint/engine.hpp>
#include <iostream>
#include <print>
#include <vector>

namespace {

using Point = std::complex<double>;

constexpr int side = 128;
constexpr const char* deck = R"deck(
grid = { cells = [128, 128], lower = [-1, -1], upper = [1, 1], boundary = "periodic" }
tracers.dye.initial = "exp(-40 * (x^2 + y^2))"
)deck";

/// Each blob has the stream function exp(-20 r²) / 10.
Point velocity_at(Point place, const std::vector<Point>& blobs) {
  Point sum;
  for (const Point blob : blobs)
    sum += Point(0, 4) * (place - blob) * std::exp(-20 * std::norm(place - blob));
  return sum;
}

std::vector<Point> moved(std::vector<Point> blobs, const std::vector<Point>& by, double dt) {
  for (std::size_t n = 0; n < blobs.size(); ++n) blobs[n] += dt * velocity_at(by[n], by);
  return blobs;
}

void stir(int rank, int ranks) {
  // This solver splits its grid into slabs along y.
  const int first_row = rank * side / ranks;
  const int rows = (rank + 1) * side / ranks - first_row;
  footpoint::Engine engine(MPI_COMM_WORLD,
                           {deck, footpoint::Share{{0, first_row}, {side, rows}}, {}});
  const double mass = engine.summary("dye").mass;

  std::vector<Point> blobs{{-0.15, 0}, {0.15, 0}, {0, 0.25}};
  std::vector<float> u(side * rows);
  std::vector<float> v(side * rows);
  const double dt = 0.05;
  for (int step = 0; step < 100; ++step) {
    const std::vector<Point> midway = moved(blobs, blobs, dt / 2);
    for (int j = 0; j < rows; ++j) {
      for (int i = 0; i < side; ++i) {
        const Point centre = Point(i + 0.5, first_row + j + 0.5) * (2.0 / side) - Point(1, 1);
        const Point velocity = velocity_at(centre, midway);
        u[j * side + i] = static_cast<float>(velocity.real());
        v[j * side + i] = static_cast<float>(velocity.imag());
      }
    }
    engine.step(dt, {u.data(), v.data()});
    blobs = moved(blobs, midway, dt);
  }

  std::vector<double> dye(side * rows);
  engine.read("dye", dye.data());
  double squares = 0;
  for (const double value : dye) squares += value * value;
  MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  const footpoint::TracerSummary end = engine.summary("dye");
  if (rank != 0) return;
  std::println("t = {:g}: mass ratio {:g}, rms {:g}", engine.time(), end.mass / mass,
               std::sqrt(squares) / side);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  try {
    stir(rank, ranks);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, footpoint::exit_failure);
  }
  MPI_Finalize();
}
