#include "input/alignment.hpp"

#include <algorithm>
#include <format>

#include "input/coordinates.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

using Taps = std::vector<Tap>;

class Aligner {
 public:
  Aligner(const Deck& deck, const FileVariable& source, const VariableShape& shape, int axis)
      : source_(source),
        grid_(deck.velocity_grid),
        axis_(axis),
        coarse_(grid_.axes[axis]),
        fine_(deck.grid.axes[axis]),
        stored_(coarse_.stored),
        length_(shape.length(axis)),
        dimension_(shape.dimensions[shape.dimension_of[axis]].name) {
    if (const auto& stated = shape.coordinates[axis]; stated && length_ > 1)
      coordinates_.emplace(*stated, axis);
  }

  Alignment for_velocity() const {
    const bool may_stagger = axis_ == source_.velocity_axis;
    if (coordinates_ && !stored_.centres.empty() && !source_.stagger) {
      const std::vector<double> places = places_of(stored_centres());
      if (const auto taps = on_points(places)) return {*taps};
      if (const auto taps = may_stagger ? between_points(places) : std::nullopt)
        return {*taps, true};
      mismatch();
    }
    int side = may_stagger ? source_.stagger.value_or(0) : 0;
    if (may_stagger && std::abs(length_ - stored_.length) == 1) {
      side = stored_.length - length_;
    } else if (length_ != stored_.length) {
      mismatch();
    } else if (may_stagger && !source_.stagger && dimension_ != stored_.dimension &&
               !is_made_up(dimension_) && !is_made_up(stored_.dimension)) {
      throw InputError(
          "'{}' lies along {}, not {}, and no coordinates say where; give it stagger = \"low\" or "
          "\"high\" for the face that it is on, or \"none\"",
          source_.variable, dimension_, stored_.dimension);
    } else if (descending()) {
      side = -side;
    }
    std::vector<double> places(coarse_.cells);
    for (int n = 0; n < coarse_.cells; ++n) places[n] = stored_.place(n) - 0.5 * side;
    return side == 0 ? Alignment{on_points(places).value()}
                     : Alignment{between_points(places).value(), true};
  }

  Taps for_tracers() const {
    if (coordinates_) {
      if (const auto taps = on_points(places_of(centres_of(fine_)))) return *taps;
      for (const std::vector<double>& centres : {centres_of(coarse_), stored_centres()}) {
        if (const auto taps = on_points(places_of(centres))) return refined(*taps);
      }
      if (coarse_.placed_by_file || !coordinates_->to_axis().nodes.empty()) mismatch();
    }
    const int count =
        length_ == fine_.cells && length_ != stored_.length ? fine_.cells : coarse_.cells;
    if (length_ != stored_.length && length_ != count) mismatch();
    Taps taps(count);
    for (int n = 0; n < count; ++n) taps[n] = at(length_ == stored_.length ? stored_.place(n) : n);
    return count == fine_.cells ? taps : refined(taps);
  }

 private:
  bool descending() const { return coordinates_ ? coordinates_->descending : stored_.descending; }
  int index(int place) const { return descending() ? length_ - 1 - place : place; }
  Tap at(int place) const { return {index(place), index(place)}; }
  bool is_longitude() const { return grid_.spherical && axis_ == 0; }

  [[noreturn]] void mismatch() const {
    const std::string span = coordinates_
                                 ? std::format(" from {:g} to {:g}", coordinates_->values.front(),
                                               coordinates_->values.back())
                                 : "";
    throw InputError(
        "the grids do not match: along {}, '{}' has {} points{}, and the grid has {} cells centred "
        "from {:g} to {:g}",
        axis_names[axis_], source_.variable, length_, span, coarse_.cells, coarse_.at(0),
        coarse_.at(coarse_.cells - 1));
  }

  std::vector<double> stored_centres() const {
    std::vector<double> centres;
    for (int n = 0; !stored_.centres.empty() && n < coarse_.cells; ++n)
      centres.push_back(stored_.centres[stored_.place(n)]);
    return centres;
  }

  std::vector<double> centres_of(const Axis& axis) const {
    std::vector<double> centres = axis.centres();
    const bool in_units = coordinates_ && coordinates_->kind != Coordinates::Kind::unitless &&
                          !(grid_.spherical && axis_ < 2);
    for (double& centre : centres) centre *= in_units ? axis.scale : 1;
    return centres;
  }

  /// Fractional indices among the variable's ascending coordinates.
  std::vector<double> places_of(std::vector<double> centres) const {
    const Coordinates& coordinates = coordinates_.value();
    const std::vector<double>& values = coordinates.values;
    for (double& centre : centres) {
      centre /= coordinates.scale;
      const double west_end = values[0] - 0.75 * (values[1] - values[0]);
      if (is_longitude()) centre -= full_circle * std::floor((centre - west_end) / full_circle);
      const auto below = std::upper_bound(values.begin() + 1, values.end() - 1, centre) - 1;
      centre =
          static_cast<double>(below - values.begin()) + (centre - below[0]) / (below[1] - below[0]);
    }
    return centres;
  }

  /// Each cell follows the last, except where longitude wraps.
  bool follows(const std::vector<int>& places) const {
    for (std::size_t n = 1; n < places.size(); ++n) {
      if (places[n] != places[n - 1] + 1 && !(is_longitude() && places[n] < places[n - 1]))
        return false;
    }
    return !places.empty();
  }

  std::optional<Taps> on_points(const std::vector<double>& places) const {
    constexpr double rounding = 0.1;
    std::vector<int> nearest;
    Taps taps;
    for (const double place : places) {
      if (!(place > -rounding && place < length_ - 1 + rounding) ||
          std::fabs(place - std::round(place)) > rounding)
        return std::nullopt;
      taps.push_back(at(nearest.emplace_back(static_cast<int>(std::lround(place)))));
    }
    return follows(nearest) ? std::optional(taps) : std::nullopt;
  }

  /// A face that the file leaves out is the periodic image, a wall, or like its neighbour.
  std::optional<Taps> between_points(const std::vector<double>& places) const {
    const bool wraps = (grid_.periodic(axis_) && coarse_.cells == stored_.cells) ||
                       stored_.first + coarse_.cells > stored_.cells;
    std::vector<int> below;
    Taps taps;
    for (const double place : places) {
      if (!(place > -1.5 && place < length_ + 0.5)) return std::nullopt;
      const int low =
          below.emplace_back(clamped(static_cast<int>(std::floor(place)), -1, length_ - 1));
      const int side = low < 0 ? 0 : 1;
      if (low >= 0 && low + 1 < length_) {
        if (std::fabs(place - low - 0.5) > 0.35) return std::nullopt;
        taps.push_back({index(low), index(low + 1), place - low});
      } else if (wraps && length_ == stored_.cells) {
        taps.push_back({index(length_ - 1), index(0), 0.5});
      } else {
        const int inner = index(side * (length_ - 1));
        taps.push_back({inner, grid_.faces[axis_][side] == Face::wall ? Tap::wall : inner, 0.5});
      }
    }
    return follows(below) ? std::optional(taps) : std::nullopt;
  }

  /// Linear between the velocity's cells, or the nearest for a mask.
  Taps refined(const Taps& coarse) const {
    const int factor = fine_.cells / coarse_.cells;
    Taps taps(fine_.cells);
    for (int n = 0; n < fine_.cells; ++n) {
      const double offset = (n % factor + 0.5) / factor - 0.5;
      const int neighbour = grid_.inside(axis_, n / factor + (offset < 0 ? -1 : 1));
      const bool nearest = source_.is_mask || offset == 0;
      taps[n] = nearest ? coarse[n / factor]
                        : Tap{coarse[n / factor].own, coarse[neighbour].own, std::fabs(offset)};
    }
    return taps;
  }

  const FileVariable& source_;
  const Geometry& grid_;
  int axis_;
  const Axis& coarse_;
  const Axis& fine_;
  const StoredAxis& stored_;
  int length_;
  std::string dimension_;
  std::optional<Coordinates> coordinates_;
};

}  // namespace

Alignment align(const Deck& deck, const FileVariable& source, const VariableShape& shape,
                int axis) {
  const bool is_velocity = source.velocity_axis >= 0;
  const Geometry& grid = is_velocity ? deck.velocity_grid : deck.grid;
  // A field with no z, such as a land mask, holds for every layer.
  const bool spreads = axis == 2 && !is_velocity && shape.dimension_of[axis] == VariableShape::none;
  if (spreads || (shape.length(axis) == 1 && grid.axes[axis].stored.cells == 1))
    return {Taps(grid.cells[axis])};
  if (shape.dimension_of[axis] == VariableShape::none || axis >= grid.dimensions) {
    throw InputError("the grids do not match: '{}' has {} {}, and the grid is {}", source.variable,
                     axis >= grid.dimensions ? "a" : "no", axis_names[axis],
                     describe_shape(grid.cells, grid.dimensions));
  }
  const Aligner aligner(deck, source, shape, axis);
  return is_velocity ? aligner.for_velocity() : Alignment{aligner.for_tracers()};
}

}  // namespace footpoint
