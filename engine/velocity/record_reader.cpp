#include "velocity/record_reader.hpp"

#include <format>

#include "support/errors.hpp"

namespace footpoint {
namespace {

/// Whether any value is NaN or larger in size than `bound`. It has no branch, so it vectorises.
template <class Real>
bool any_beyond(std::span<const Real> row, Real bound) {
  Real count = 0;
#pragma omp simd reduction(+ : count)
  for (std::size_t n = 0; n < row.size(); ++n)
    count += std::fabs(row[n]) <= bound ? Real{0} : Real{1};
  return count > 0;
}

}  // namespace

RecordReader::RecordReader(const Deck& deck, const Communicator& ranks, const Box& box,
                           const HostSolids& solids, const Holes* holes)
    : deck_(deck), ranks_(ranks), box_(box), solids_(solids), holes_(holes) {
  for (int axis = 0; axis < 3; ++axis) {
    found[axis] = CellMarks(box);
    if (deck.velocity[axis].stored) axes_.push_back(axis);
  }
}

RecordReader::~RecordReader() {
  if (axes_.empty()) return;
  queue_io([&] {
    for (Component& component : components_) component.field.reset();
  }).wait();
}

template <class Real>
void RecordReader::start(int axis, int record, RowUse<Real> use, RowPlace<Real> place) {
  components_[axis].job =
      queue_io([this, axis, record, use = std::move(use), place = std::move(place)] {
        const FileVariable& source = deck_.velocity[axis].stored.value();
        const Record& stored = source.records.at(record);
        Component& component = components_[axis];
        component.record = record;
        component.peak = {.cell = box_.lower};
        component.has_data = false;
        component.new_hole.reset();
        if (!component.field || component.field->path() != stored.file)
          component.field.emplace(deck_, source, stored.file);
        component.field->read<Real>(
            stored.index, box_,
            [&](const Index3& first, std::span<Real> row) {
              examine(axis, first, row);
              if (use) use(first, row);
            },
            place);
      });
}

template void RecordReader::start(int, int, RowUse<float>, RowPlace<float>);
template void RecordReader::start(int, int, RowUse<double>, RowPlace<double>);

template <class Real>
void RecordReader::examine(int axis, Index3 cell, std::span<Real> row) {
  const Geometry& grid = deck_.velocity_grid;
  Component& component = components_[axis];
  const double narrowest =
      grid.narrowest(axis, {cell, shifted(cell, {static_cast<int>(row.size()), 1, 1})});
  // Rounded down, so that whether a row is passed over cannot change the peak.
  const double harmless = component.peak.bound * narrowest * (grid.metrics().even() ? 1 : 1 - 1e-6);
  if (!any_beyond<Real>(row, static_cast<Real>(harmless))) {
    component.has_data = true;
    return;
  }
  const Metrics metrics = grid.metrics();
  for (Real& value : row) {
    if (!std::isnan(value)) {
      component.has_data = true;
      const double size = std::fabs(value) / metrics.width(axis, cell);
      if (size > component.peak.bound && !solids_.stop_velocity(cell))
        component.peak = {size, cell};
    } else if (value = 0; holes_ == nullptr) {
      found[axis].set(cell);
    } else if (!(*holes_)[axis][cell] && !solids_.stop_velocity(cell) && !component.new_hole) {
      component.new_hole = cell;
    }
    ++cell[0];
  }
}

std::string RecordReader::describe(int axis) const {
  const FileVariable& source = deck_.velocity[axis].stored.value();
  const Record& record = source.records.at(components_[axis].record);
  return std::format("{}: '{}' in record {} of {}", source.origin, source.variable, record.index,
                     record.file.string());
}

Peak RecordReader::finish(int axis) {
  const Component& component = components_[axis];
  const Geometry& grid = deck_.velocity_grid;
  ranks_.together([&] { component.job.get(); });
  if (!ranks_.any(component.has_data)) {
    throw SharedError(exit_bad_input,
                      describe(axis) + " is all fill values: it has no data on this grid");
  }
  ranks_.together([&] {
    if (!component.new_hole) return;
    throw InputError(
        "{} has no data in {}, where the first record of the run has; make that cell land with "
        "grid.solid, or give the component `missing = 0` for still water",
        describe(axis), grid.describe(*component.new_hole));
  });
  const double bound = ranks_.reduced(component.peak.bound, MPI_MAX);
  const std::int64_t number = component.peak.bound == bound
                                  ? grid.box().number_of(component.peak.cell)
                                  : grid.box().count();
  return {bound / deck_.grid.spacing[axis],
          grid.box().cell_numbered(ranks_.reduced(number, MPI_MIN))};
}

Peaks RecordReader::scan(int record,
                         const std::function<void(int, const Index3&, std::span<double>)>& use) {
  for (const int axis : axes_) {
    use ? start<double>(axis, record, std::bind_front(use, axis))
    : deck_.run.precision == Precision::float32 ? start<float>(axis, record, {})
                                                : start<double>(axis, record, {});
  }
  Peaks peaks;
  for (const int axis : axes_) peaks[axis] = finish(axis);
  return peaks;
}

}  // namespace footpoint
