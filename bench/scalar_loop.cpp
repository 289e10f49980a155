// The linear step as one would first write it. Its ghost cells keep their first values.
#include "abc_step.hpp"

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const AbcStep abc(argv);
  constexpr int halo = 3;
  const int row = abc.cells + 2 * halo;
  const int plane = row * row;
  const auto place = [=](int i, int j, int k) {
    return (k + halo) * plane + (j + halo) * row + i + halo;
  };
  std::vector<std::array<float, 3>> velocity(static_cast<std::size_t>(plane) * row);
  std::vector<float> from(velocity.size());
  abc.for_each_cell(halo, [&](int i, int j, int k) {
    velocity[place(i, j, k)] = abc.velocity(i, j, k);
    from[place(i, j, k)] = abc.tracer(i, j, k);
  });
  std::vector<float> to = from;

  const auto sample = [=](int cell, float x, float y, float z, const auto& value) {
    const float i = std::floor(x), j = std::floor(y), k = std::floor(z);
    const int corner =
        cell + static_cast<int>(k) * plane + static_cast<int>(j) * row + static_cast<int>(i);
    const auto mix = [](float a, float b, float t) { return a + t * (b - a); };
    const auto line = [&](int at) { return mix(value(at), value(at + 1), x - i); };
    const auto face = [&](int at) { return mix(line(at), line(at + row), y - j); };
    return mix(face(corner), face(corner + plane), z - k);
  };
  const auto step = [&] {
    abc.for_each_cell(0, [&](int i, int j, int k) {
      const int cell = place(i, j, k);
      const auto [u, v, w] = velocity[cell];
      std::array<float, 3> middle{};
      for (int axis = 0; axis < 3; ++axis)
        middle[axis] =
            sample(cell, -u / 2, -v / 2, -w / 2, [&](int at) { return velocity[at][axis]; });
      to[cell] = sample(cell, -middle[0], -middle[1], -middle[2], [&](int at) { return from[at]; });
    });
    from.swap(to);
  };
  abc.run(step, [&](int i, int j, int k) { return from[place(i, j, k)]; });
}
