#include "picture/plot.hpp"

#include <algorithm>
#include <format>

#include "io/atomic_file.hpp"
#include "io/result_file.hpp"
#include "picture/figure.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

namespace fs = std::filesystem;

Figure::Side side_of(const ResultFile& file, int axis) {
  const std::string name(1, axis_names[axis]);
  Figure::Side side{name, file.attribute(name, "units"), file.centres(axis),
                    file.attribute(name, "positive") == "down"};
  if (std::ssize(side.centres) != file.grid().cells[axis])
    throw InputError("the coordinate {} does not fit the fields", name);
  return side;
}

/// The length of each cell, as the weight of a mean.
std::vector<double> widths_of(const std::vector<double>& centres) {
  const auto last = static_cast<int>(centres.size()) - 1;
  std::vector<double> widths(centres.size(), 1);
  for (int n = 0; last > 0 && n <= last; ++n) {
    const int below = std::max(0, n - 1);
    const int above = std::min(last, n + 1);
    widths[n] = (centres[above] - centres[below]) / (above - below);
  }
  return widths;
}

/// The mean or the maximum over the fluid cells of `box` along the line of sight.
std::vector<double> project(const ResultFile& file, const Picture& picture, const Box& box,
                            const std::vector<double>& widths) {
  const int axis = picture.across;
  const Box plane = box.with_range(axis, 0, 1);
  const bool is_mean = picture.view == Picture::View::mean;
  std::vector<double> values(plane.count(), is_mean ? 0 : NAN);
  std::vector<double> lengths(is_mean ? plane.count() : 0);
  const hdf5::Handle dataset = file.open(picture.field);
  for (const Box& slab : slabs_of(box, file.grid().dimensions)) {
    const HostField host(Precision::float64, slab.count());
    hdf5::read_box(dataset, slab, file.grid().dimensions, host);
    const auto* stored = static_cast<const double*>(host.data());
    for (std::int64_t n = 0; n < slab.count();) {
      for (Index3 cell = slab.cell_numbered(n); cell[0] < slab.upper[0]; ++cell[0], ++n) {
        if (std::isnan(stored[n])) continue;
        const std::int64_t place = plane.number_of(with_index(cell, axis, 0));
        values[place] = is_mean ? values[place] + widths[cell[axis]] * stored[n]
                                : std::fmax(values[place], stored[n]);
        if (is_mean) lengths[place] += widths[cell[axis]];
      }
    }
  }
  for (std::size_t n = 0; n < lengths.size(); ++n) values[n] /= lengths[n];
  return values;
}

Figure figure_of(const ResultFile& file, const Picture& picture) {
  const int axis = picture.across;
  const std::string units = file.attribute(picture.field, "units");
  const std::string time_units = file.attribute("time", "units");
  Figure figure{units.empty() ? picture.field : std::format("{} ({})", picture.field, units),
                std::format("t = {:.7g} {}", file.time(), time_units == "1" ? "" : time_units),
                side_of(file, axis == 0 ? 1 : 0),
                side_of(file, axis == 2 ? 1 : 2),
                {},
                picture.range};
  Box box = file.grid().box();
  std::vector<double> widths{1};
  if (file.grid().dimensions == 3) {
    const Figure::Side depth = side_of(file, axis);
    const std::vector<double>& centres = depth.centres;
    widths = widths_of(centres);
    if (picture.view == Picture::View::slice) {
      const double wanted = picture.at.value_or(centres[centres.size() / 2]);
      const auto nearest = std::ranges::min_element(
          centres, {}, [&](double centre) { return std::fabs(centre - wanted); });
      const auto layer = static_cast<int>(nearest - centres.begin());
      box = box.with_range(axis, layer, layer + 1);
      figure.title += std::format(" at {} = {:.5g} {}", depth.name, *nearest, depth.units);
    } else {
      figure.title += std::format(
          ", {} along {}", picture.view == Picture::View::mean ? "mean" : "maximum", depth.name);
    }
  }
  figure.values = project(file, picture, box, widths);
  return figure;
}

}  // namespace

void require_picture_path(const fs::path& path) {
  if (path.extension() != ".png")
    throw InputError("{}: a picture's name must end in .png", path.string());
  const fs::path directory = fs::absolute(path).parent_path();
  if (!fs::is_directory(directory))
    throw InputError("{}: there is no directory {}", path.string(), directory.string());
}

fs::path plot_file(const fs::path& file, const Picture& picture, fs::path output) {
  const ResultFile result(file);
  Picture chosen = picture;
  if (chosen.field.empty()) chosen.field = result.names().front();
  if (!result.has(chosen.field))
    throw InputError("{} has no field '{}'; {}", file.string(), chosen.field,
                     suggestion(chosen.field, result.names()));
  const std::string fault = picture_fault(chosen, result.grid().dimensions, [&](int axis) {
    const std::vector<double> centres = result.centres(axis);
    const std::vector<double> widths = widths_of(centres);
    return std::array{centres.front() - widths.front() / 2, centres.back() + widths.back() / 2};
  });
  if (!fault.empty()) throw InputError("{}: {}", file.string(), fault);
  if (output.empty()) {
    std::string name = std::format("{}_{}.png", file.stem().string(), chosen.field);
    std::ranges::replace(name, '/', '_');
    output = file.parent_path() / name;
  }
  require_picture_path(output);
  write_text_file(output, draw(figure_of(result, chosen)));
  return output;
}

void plot_snapshot(const fs::path& file, const Picture& picture, const fs::path& output) {
  write_text_file(output, draw(figure_of(ResultFile(file), picture)));
}

}  // namespace footpoint
