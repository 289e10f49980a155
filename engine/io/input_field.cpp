#include "io/input_field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

constexpr int unidentified = -1;

/// The axis that a dimension's `axis` attribute or name points to; time_variable for time.
int identify(const NetcdfVariable& variable, const Dimension& dimension) {
  static const std::regex patterns[] = {
      std::regex("n?x|x_.*|.*_x|lon|longitude", std::regex::icase),
      std::regex("n?y|y_.*|.*_y|lat|latitude", std::regex::icase),
      std::regex("n?z|z_.*|.*_z|depth|lev|level", std::regex::icase),
      std::regex("n?t|.*time.*", std::regex::icase)};
  const auto coordinates = variable.coordinates(dimension);
  for (const std::string& label : {coordinates ? coordinates->text("axis") : "", dimension.name}) {
    for (int axis = 0; axis < 4; ++axis) {
      if (std::regex_match(label, patterns[axis])) return axis;
    }
  }
  return unidentified;
}

std::string describe(const std::vector<Dimension>& dimensions) {
  std::vector<std::string> parts;
  parts.reserve(dimensions.size());
  for (const auto& [name, length] : dimensions)
    parts.push_back(fmt::format("{} = {}", name, length));
  return fmt::format("({})", fmt::join(parts, ", "));
}

template <class Work>
void at_origin(const FileVariable& source, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", source.origin, error.what());
  }
}

double first_or(const std::vector<double>& values, double otherwise) {
  return values.empty() ? otherwise : values.front();
}

}  // namespace

InputField::InputField(FileVariable source, const Grid& grid)
    : source_(std::move(source)), grid_(grid) {
  at_origin(source_, [&] {
    variable_ = file_.emplace(source_.file).variable(source_.variable);
    match_dimensions();
  });
}

void InputField::match_dimensions() {
  const std::vector<Dimension> dimensions = variable_.dimensions();
  const int count = static_cast<int>(dimensions.size());
  const std::string subject = fmt::format("'{}' in {} has dimensions {}", source_.variable,
                                          source_.file.string(), describe(dimensions));
  std::vector<int> unnamed;
  for (int n = 0; n < count; ++n) {
    const int axis = identify(variable_, dimensions[n]);
    if (axis == unidentified && dimensions[n].length > 1) unnamed.push_back(n);
    if (axis != unidentified && axis < grid_.dimensions) dimension_of_[axis] = n;
  }
  // Where names say nothing, the last dimension is x, as in C.
  for (int axis = 0; axis < grid_.dimensions; ++axis) {
    int& n = dimension_of_[axis];
    if (n < 0 && grid_.cells[axis] > 1 && !unnamed.empty()) {
      n = unnamed.back();
      unnamed.pop_back();
    }
    if ((n < 0 ? 1 : dimensions[n].length) != static_cast<std::size_t>(grid_.cells[axis])) {
      throw InputError("{}, which do not match grid.cells, {}", subject,
                       describe_shape(grid_.cells, grid_.dimensions));
    }
    if (n >= 0) check_coordinates(axis, dimensions[n]);
  }

  start_.assign(count, 0);
  std::optional<std::int64_t> frame = source_.frame;
  for (int n = 0; n < count; ++n) {
    const auto& [name, length] = dimensions[n];
    if (length == 1 || std::count(dimension_of_.along, dimension_of_.along + 3, n) > 0) continue;
    if (!frame) throw InputError("{}; choose one record of {} with frame = N", subject, name);
    start_[n] = *std::exchange(frame, std::nullopt);
    if (start_[n] >= length) throw InputError("{}, so there is no frame {}", subject, start_[n]);
  }
  if (frame.value_or(0) > 0) throw InputError("{}, so the only frame is 0", subject);
}

void InputField::check_coordinates(int axis, const Dimension& dimension) {
  const auto coordinates = variable_.coordinates(dimension);
  if (!coordinates || dimension.length < 2) return;
  if (coordinates->text("units").starts_with("degree")) {
    throw InputError("'{}' is in degrees; only Cartesian grids are supported", dimension.name);
  }
  const std::vector<double> values = coordinates->read_all();
  const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  for (std::size_t n = 1; n < values.size(); ++n) {
    if (std::fabs(values[n] - values[n - 1] - step) > 0.01 * std::fabs(step)) {
      throw InputError("'{}' is unevenly spaced; resample the file to an even grid",
                       dimension.name);
    }
  }
  descending_[axis] = step < 0;
}

void InputField::read(const Box& box, const CellTest& may_be_missing, const CellUse& use) const {
  constexpr std::int64_t cells_per_slab = 1 << 20;
  const int* slowest = std::min_element(dimension_of_.along, dimension_of_.along + 3,
                                        [](unsigned a, unsigned b) { return a < b; });
  const auto axis = static_cast<int>(slowest - dimension_of_.along);
  const auto layers =
      static_cast<int>(std::max<std::int64_t>(1, cells_per_slab * box.extent(axis) / box.count()));
  at_origin(source_, [&] {
    for (int from = box.lower[axis]; from < box.upper[axis]; from += layers) {
      read_slab(box.with_range(axis, from, std::min(from + layers, box.upper[axis])),
                may_be_missing, use);
    }
  });
}

void InputField::read_slab(const Box& slab, const CellTest& may_be_missing,
                           const CellUse& use) const {
  std::vector<std::size_t> start = start_;
  std::vector<std::size_t> count(start.size(), 1);
  Vec3<std::int64_t> stride{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const int n = dimension_of_[axis];
    if (n < 0) continue;
    start[n] = descending_[axis] ? grid_.cells[axis] - slab.upper[axis] : slab.lower[axis];
    count[n] = slab.extent(axis);
    for (int other = 0; other < 3; ++other) {
      if (dimension_of_[other] < n) stride[other] *= slab.extent(axis);
    }
  }
  const std::vector<double> stored = variable_.read(start, count);
  const std::vector<double> missing = variable_.missing_markers();
  const double scale = first_or(variable_.numbers("scale_factor"), 1);
  const double offset = first_or(variable_.numbers("add_offset"), 0);

  const auto position = [&](int axis, int index) {
    return stride[axis] *
           (descending_[axis] ? slab.upper[axis] - 1 - index : index - slab.lower[axis]);
  };
  for (std::int64_t row = 0; row < slab.count(); row += slab.extent(0)) {
    Index3 cell = slab.cell_numbered(row);
    const double* values = stored.data() + position(1, cell[1]) + position(2, cell[2]);
    for (; cell[0] < slab.upper[0]; ++cell[0]) {
      const double value = values[position(0, cell[0])];
      const bool is_missing = std::find(missing.begin(), missing.end(), value) != missing.end();
      if (is_missing && !may_be_missing(cell)) {
        throw InputError("'{}' has no data in {}", source_.variable, describe_cell(grid_, cell));
      }
      use(cell, is_missing ? NAN : source_.factor * (value * scale + offset));
    }
  }
}

void read_block(const FileVariable& source, const Block& block, const CellTest& may_be_missing,
                HostField& host) {
  const Box box = block.global_box();
  host.visit([&]<class Real>(std::vector<Real>& values) {
    InputField(source, block.grid).read(box, may_be_missing, [&](const Index3& cell, double value) {
      values[box.number_of(cell)] = static_cast<Real>(value);
    });
  });
}

}  // namespace footpoint
