#include "picture/difference.hpp"

#include <algorithm>

namespace footpoint {

Figure difference_figure(const Domain& domain, const HostField& first, const HostField& second) {
  constexpr int most_bins = 400;
  constexpr double no_fluid = -1;
  const Geometry& grid = domain.grid();
  Figure figure{.horizontal = {"x"}, .vertical = {"y"}};
  Index3 bin;
  for (int axis = 0; axis < 2; ++axis) {
    bin[axis] = (grid.cells[axis] - 1) / most_bins + 1;
    std::vector<double>& centres = (axis == 0 ? figure.horizontal : figure.vertical).centres;
    for (int cell = 0; cell < grid.cells[axis]; cell += bin[axis])
      centres.push_back(
          grid.centre(axis, (cell + std::min(cell + bin[axis], grid.cells[axis]) - 1) / 2.0));
  }
  const std::size_t row = figure.horizontal.centres.size();
  figure.values.assign(row * figure.vertical.centres.size(), no_fluid);
  const Box box = domain.block.global_box();
  first.visit([&](const auto& one) {
    second.visit([&](const auto& other) {
      for (std::int64_t n = 0; n < box.count(); ++n) {
        const Index3 cell = box.cell_numbered(n);
        double& most = figure.values[cell[1] / bin[1] * row + cell[0] / bin[0]];
        most = std::fmax(most, std::fabs(double{one[n]} - double{other[n]}));
      }
    });
  });
  domain.ranks.reduce(std::span(figure.values), MPI_MAX);
  std::ranges::replace(figure.values, no_fluid, NAN);
  return figure;
}

}  // namespace footpoint
