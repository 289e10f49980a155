#include "input/variable_shape.hpp"

#include <algorithm>
#include <format>
#include <regex>

#include "input/units.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

constexpr int none = VariableShape::none;
constexpr int record = VariableShape::record;
constexpr int component = VariableShape::component;
const std::array<std::string, 5> role_names{"x", "y", "z", "time", "component"};

int role_of_name(const std::string& name) {
  const auto pattern = [](const char* text) { return std::regex(text, std::regex::icase); };
  static const std::regex patterns[] = {
      pattern(
          R"(n?x[cghqtuvf]?\d*(_.*)?|.*_x(_coordinate)?|(.*_|[nr])?lon(gitude)?[uv]?\d*(_.*)?|xi_.*|west_east.*|degrees?_?e(ast)?)"),
      pattern(
          R"(n?y[cghqtuvf]?\d*(_.*)?|.*_y(_coordinate)?|(.*_|[nr])?lat(itude)?[uv]?\d*(_.*)?|eta_.*|south_north.*|degrees?_?n(orth)?)"),
      pattern(
          R"(n?z[cgtuvwfl]?\d*(_.*)?|.*_z|depth.*|(.*_|p)?lev(el)?s?|height.*|altitude|(air_)?pressure|s_rho|s_w|bottom_top.*)"),
      pattern("n?t|.*time.*|.* since .*"),
      pattern("n?comp(onent)?s?|n?dims?|vec(tor)?|xyz|uvw?|dir(ection)?")};
  for (int role = component; role >= 0; --role) {
    if (std::regex_match(name, patterns[role])) return role;
  }
  return none;
}

int role_of(const NetcdfVariable& coordinates) {
  for (const char* attribute : {"axis", "standard_name", "units"}) {
    if (const int role = role_of_name(coordinates.text(attribute)); role != none) return role;
  }
  const std::string units = coordinates.text("units");
  const bool vertical =
      !coordinates.text("positive").empty() || (!units.empty() && conversion(units, "Pa"));
  return vertical ? 2 : role_of_name(coordinates.name());
}

bool fits_vector(const Dimension& dimension) {
  return dimension.length == 2 || dimension.length == 3;
}

class Matcher {
 public:
  Matcher(const NetcdfVariable& variable, const FileVariable& source, VariableShape& shape)
      : variable_(variable),
        source_(source),
        shape_(shape),
        vectors_(variable.vectors_in_scope()),
        settled_(shape.dimensions.size()) {}

  void follow_deck() {
    if (source_.dimensions.size() != settled_.size()) fail("`dimensions` needs an entry for each");
    for (int n = 0; n < count(); ++n) {
      const auto* role = std::ranges::find(role_names, source_.dimensions[n]);
      if (role != role_names.end()) {
        assign(static_cast<int>(role - role_names.begin()), n);
        continue;
      }
      settled_[n] = true;
      shape_.start[n] = std::stoull(source_.dimensions[n]);
      if (shape_.start[n] >= shape_.dimensions[n].length)
        fail("an index in `dimensions` is too large");
    }
  }

  void follow_names() {
    for (int n = 0; n < count(); ++n) {
      const auto own = coordinates_of(n, none);
      const int role =
          own && role_of(*own) != none ? role_of(*own) : role_of_name(shape_.dimensions[n].name);
      if (role == none || (role == component && shape_.dimensions[n].length > 3)) continue;
      if (shape_.dimension_of[role] == none || shape_.length(role) == 1) assign(role, n);
    }
  }

  /// Where names say nothing: components are at an end, time leads, and x is last, as in C.
  void follow_positions(const Index3& cells) {
    std::vector<int> open = unsettled();
    if (source_.component && shape_.dimension_of[component] == none && !open.empty()) {
      const int n = fits_vector(shape_.dimensions[open.back()]) ? open.back() : open.front();
      assign(component, n);
    }
    follow_lengths();
    open = unsettled();
    int least_axes = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (shape_.dimension_of[axis] == none && (cells[axis] > 1 || (cells[axis] == 0 && axis < 2)))
        ++least_axes;
    }
    if (shape_.dimension_of[record] == none && std::ssize(open) > least_axes &&
        (source_.leads_with_time || coordinates_of(open.front(), record)) &&
        !single_time(variable_)) {
      assign(record, open.front());
    }
    for (int axis = 0; axis < 3; ++axis) {
      open = unsettled();
      if (shape_.dimension_of[axis] == none && cells[axis] != 1 && !open.empty())
        assign(axis, open.back());
    }
  }

  /// One dimension may be left over, for `frame` to choose from.
  void finish(const Index3& cells) {
    shape_.records_are_times = shape_.dimension_of[record] != none;
    if (cells[2] == 1 && shape_.length(2) > 1 && shape_.length(record) == 1 && source_.frame) {
      settled_[std::exchange(shape_.dimension_of[2], none)] = false;
    }
    for (const int n : unsettled()) {
      if (shape_.length(record) > 1)
        fail(std::format("it is not clear what {} is", shape_.dimensions[n].name));
      assign(record, n);
      shape_.records_are_times = false;
    }
    for (int role = 0; role <= record; ++role) {
      if (shape_.dimension_of[role] != none)
        shape_.coordinates[role] = coordinates_of(shape_.dimension_of[role], role);
    }
    const std::int64_t chosen = source_.component.value_or(std::max(0, source_.velocity_axis));
    if (shape_.dimension_of[component] == none) {
      if (source_.component > 0) fail("it has no dimension of components");
    } else if (chosen >= shape_.length(component)) {
      fail(std::format("it has no component {}", chosen));
    } else {
      shape_.start[shape_.dimension_of[component]] = chosen;
    }
  }

 private:
  int count() const { return static_cast<int>(settled_.size()); }

  [[noreturn]] void fail(const std::string& reason) const {
    throw InputError(
        "the file holds {}, and {}; give each dimension's role or an index to take, as in "
        "dimensions = [\"time\", 0, \"y\", \"x\"]",
        variable_.describe(), reason);
  }

  void assign(int role, int n) {
    shape_.dimension_of[role] = n;
    settled_[n] = true;
  }

  std::vector<int> unsettled() const {
    std::vector<int> open;
    for (int n = 0; n < count(); ++n) {
      if (!settled_[n] && shape_.dimensions[n].length != 1) open.push_back(n);
    }
    return open;
  }

  /// Plain HDF5 ties no coordinates to dimensions, but their lengths may tell the order.
  void follow_lengths() {
    std::vector<std::pair<int, int>> found;
    for (const int n : unsettled()) {
      for (int role = 0; role <= record; ++role) {
        if (shape_.dimension_of[role] == none && coordinates_of(n, role, true))
          found.emplace_back(role, n);
      }
    }
    for (const auto& pair : found) {
      const auto rivals = [&](const auto& other) {
        return other.first == pair.first || other.second == pair.second;
      };
      if (std::ranges::count_if(found, rivals) == 1) assign(pair.first, pair.second);
    }
  }

  /// The variable of the dimension's name, or else one along it that is named for `role`.
  std::optional<NetcdfVariable> coordinates_of(int n, int role, bool by_role_only = false) const {
    const Dimension& dimension = shape_.dimensions[n];
    std::optional<NetcdfVariable> found;
    for (const NetcdfVariable& vector : vectors_) {
      const Dimension along = vector.dimensions().front();
      if (along.length != dimension.length) continue;
      if (vector.name() == dimension.name && !by_role_only &&
          (role != record || role_of(vector) == record || settled_[n]))
        return vector;
      const bool shared =
          along.name == dimension.name || (is_made_up(along.name) && is_made_up(dimension.name));
      if (!found && shared && role != none && role_of(vector) == role) found = vector;
    }
    return found;
  }

  const NetcdfVariable& variable_;
  const FileVariable& source_;
  VariableShape& shape_;
  std::vector<NetcdfVariable> vectors_;
  std::vector<bool> settled_;
};

}  // namespace

VariableShape::VariableShape(const NetcdfVariable& variable, const FileVariable& source,
                             const Index3& cells)
    : dimensions(variable.dimensions()), start(dimensions.size()) {
  if (!variable.is_numeric()) throw InputError("'{}' does not hold numbers", source.variable);
  for (const Dimension& dimension : dimensions) {
    if (dimension.length > 0 && dimension.length <= largest<int>) continue;
    throw InputError("{} is {}", variable.describe(), dimension.length == 0 ? "empty" : "too long");
  }
  Matcher matcher(variable, source, *this);
  if (source.dimensions.empty()) {
    matcher.follow_names();
    matcher.follow_positions(cells);
  } else {
    matcher.follow_deck();
  }
  matcher.finish(cells);
}

bool may_be_vector(const NetcdfVariable& variable) {
  const std::vector<Dimension> dimensions = variable.dimensions();
  for (std::size_t n = 0; dimensions.size() > 2 && n < dimensions.size(); ++n) {
    const int role = role_of_name(dimensions[n].name);
    const bool at_end = n == 0 || n + 1 == dimensions.size();
    if (fits_vector(dimensions[n]) && (role == component || (role == none && at_end))) return true;
  }
  return false;
}

std::optional<NetcdfVariable> single_time(const NetcdfVariable& variable) {
  for (const char* name : {"time", "Time", "t", "valid_time"}) {
    const auto found = variable.neighbour(name);
    if (!found || !found->is_numeric()) continue;
    const std::vector<Dimension> along = found->dimensions();
    if (along.empty() || (along.size() == 1 && along[0].length == 1)) return found;
  }
  return std::nullopt;
}

}  // namespace footpoint
