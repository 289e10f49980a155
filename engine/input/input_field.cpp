#include "input/input_field.hpp"

#include <format>
#include <future>

#include "input/slab.hpp"
#include "input/units.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {

Index3 stored_cells(const Deck& deck) {
  const std::array<Axis, 3>& axes = deck.velocity_grid.axes;
  return {axes[0].stored.cells, axes[1].stored.cells, axes[2].stored.cells};
}

InputField::InputField(const Deck& deck, const FileVariable& source,
                       const std::filesystem::path& file)
    : source_(source) {
  at_origin(source.origin, [&] {
    variable_ = file_.emplace(file).variable(source.variable);
    at_origin(file.string(), [&] {
      const VariableShape& shape = shape_.emplace(variable_, source, stored_cells(deck));
      for (int axis = 0; axis < 3; ++axis) along_[axis] = align(deck, source, shape, axis);
      packing_ = variable_.packing_of_field();
      const double factor = source.factor * (source.velocity_axis >= 0 ? velocity_factor(deck) : 1);
      packing_.scale *= factor;
      packing_.offset *= factor;
    });
  });
}

double InputField::velocity_factor(const Deck& deck) {
  const char name = component_names[source_.velocity_axis];
  const Geometry& grid = deck.velocity_grid;
  const Axis& axis = grid.axes[source_.velocity_axis];
  const std::string axis_units =
      axis.attributes.contains("units") ? axis.attributes.at("units") : "";
  const bool in_pressure = !axis.is_length && (axis.scale != 1 || conversion(axis_units, "Pa"));
  const std::string wanted = axis.is_length ? "m/s" : in_pressure ? "Pa/s" : "1/s";
  const auto factor_of = [&](const std::string& units) {
    return is_unitless(units) ? std::nullopt : conversion(units, wanted);
  };

  units_ = source_.units.empty() ? variable_.text("units") : source_.units;
  const bool stated =
      !source_.units.empty() ||
      (!factor_of(units_) && !source_.spare_units.empty() &&
       (is_unitless(units_) || (!conversion(units_, "m/s") && !conversion(units_, "Pa/s"))));
  if (stated && source_.units.empty()) units_ = source_.spare_units;
  std::optional<double> factor = factor_of(units_);
  const bool grid_has_units = grid.spherical || !is_unitless(axis_units);
  if (is_unitless(units_) && (stated || !grid_has_units)) factor = 1;
  if (!factor && !axis.is_length) {
    throw InputError(
        "'{}' is in \"{}\", but z is not a length, so w must be in {}; velocity.w = 0 gives "
        "layered transport",
        source_.variable, units_, wanted)
        .guessing({"velocity.w=0"});
  }
  if (!factor) {
    throw InputError(
        "'{}' has {}; give them with velocity.units = \"m/s\", or for {} alone with its own "
        "`units`",
        source_.variable,
        units_.empty() ? "no units"
                       : std::format("the units \"{}\", which are not a known speed", units_),
        name)
        .guessing(std::vector<std::string>(units_.empty() ? 1 : 0, "velocity.units=m/s"));
  }
  if (source_.velocity_axis < 2 || !axis.is_length) return *factor;

  const std::string sense = variable_.text("positive").empty() ? variable_.text("standard_name")
                                                               : variable_.text("positive");
  assumes_upward_ = axis.points_down && sense.empty() && !source_.points_down;
  const bool points_down = source_.points_down.value_or(matches(sense, "(.*_)?down(ward.*)?"));
  return points_down == axis.points_down ? *factor : -*factor;
}

template <class Real>
void InputField::read(std::size_t record, const Box& box, const RowUse<Real>& use,
                      const RowPlace<Real>& place) {
  variable_.fits_float() ? read_as<float>(record, box, use, place)
                         : read_as<double>(record, box, use, place);
}

template <class Stored, class Real>
void InputField::read_as(std::size_t record, const Box& box, const RowUse<Real>& use,
                         const RowPlace<Real>& place) {
  constexpr std::int64_t cells_per_slab = 1 << 19;
  constexpr int shortest_row = 16;
  const VariableShape& shape = shape_.value();
  const auto slower = [](unsigned a, unsigned b) { return a < b; };
  const auto* slowest =
      std::min_element(shape.dimension_of.begin(), shape.dimension_of.begin() + 3, slower);
  const auto axis = static_cast<int>(slowest - shape.dimension_of.begin());
  const auto chunk =
      *slowest < 0 ? 1 : static_cast<std::int64_t>(variable_.cheapest_layers(*slowest));
  const std::int64_t wanted = std::max<std::int64_t>(
      axis == 0 ? shortest_row : 1, cells_per_slab * box.extent(axis) / box.count());
  const auto layers = static_cast<int>(
      std::min<std::int64_t>((wanted + chunk - 1) / chunk * chunk, box.extent(axis)));

  // Slabs are turned into rows while the next is read.
  auto& buffers = std::get<Buffers<Stored>>(buffers_);
  std::vector<Slab<Stored, Real>> slabs;
  slabs.reserve(slabs_in_hand);
  for (auto& buffer : buffers) slabs.emplace_back(along_, packing_, source_.missing, buffer);
  std::shared_future<void> done[slabs_in_hand];
  std::shared_future<void> last;
  at_origin(source_.origin, [&] {
    for (int from = box.lower[axis], number = 0; from < box.upper[axis]; from += layers, ++number) {
      const int to = std::min(from + layers, box.upper[axis]);
      const int turn = number % slabs_in_hand;
      if (done[turn].valid()) done[turn].get();
      at_origin(
          std::format("{} is damaged in record {} of '{}'", path().string(), record,
                      source_.variable),
          [&] { slabs[turn].read(variable_, shape, record, box.with_range(axis, from, to)); });
      auto emit = [&, turn, before = last]() mutable {
        if (place) slabs[turn].make_rows(place);
        if (before.valid()) std::exchange(before, {}).get();
        slabs[turn].hand_over(use, place);
      };
      last = done[turn] = std::async(
          to < box.upper[axis] ? std::launch::async : std::launch::deferred, std::move(emit));
    }
    last.get();
  });
  if (layers > 2 * wanted) buffers = {};
}

template void InputField::read(std::size_t, const Box&, const RowUse<float>&,
                               const RowPlace<float>&);
template void InputField::read(std::size_t, const Box&, const RowUse<double>&,
                               const RowPlace<double>&);

}  // namespace footpoint
