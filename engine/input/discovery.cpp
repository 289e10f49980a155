#include "input/discovery.hpp"

#include <algorithm>
#include <format>

#include "input/catalogue.hpp"
#include "input/variable_shape.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

struct Candidate {
  std::string standard_name;
  std::size_t rank = 0;
  bool may_be_vector = false;
};

using Inventory = std::map<std::string, Candidate>;

Inventory inventory_of(const FileVariable& source) {
  Inventory inventory;
  for (const std::filesystem::path& path : expand_patterns(source)) {
    const NetcdfFile file(path);
    for (const auto& [name, variable] : file.variables()) {
      if (inventory.contains(name) || !variable.is_numeric() || variable.dimensions().size() < 2)
        continue;
      inventory[name] = {variable.text("standard_name"), variable.dimensions().size(),
                         may_be_vector(variable)};
    }
  }
  return inventory;
}

std::string group_of(const std::string& name) { return name.substr(0, name.rfind('/') + 1); }

/// How well a variable fits a component: 0 is best, and nothing is not at all.
std::optional<int> misfit(int axis, const std::string& name, const Candidate& candidate) {
  const std::string direction =
      std::array{"(grid_)?eastward|x", "(grid_)?northward|y", "upward|downward"}[axis];
  const std::string& standard = candidate.standard_name;
  const std::string own = name.substr(group_of(name).size());
  if (matches(standard,
              std::format("({0})_(sea_water_velocity|wind|air_velocity)|sea_water_({0})_velocity",
                          direction)) ||
      (axis == 2 && matches(standard, "lagrangian_tendency_of_air_pressure"))) {
    return 0;
  }
  if (matches(own,
              std::format("(water_|vel(ocity)?_?)?{0}(o|a|wnd|vel|cur|_?wind|_?vel(ocity)?)?|"
                          "(u|v|vel|velocity)_?{1}|{1}_?vel(ocity)?{2}",
                          component_names[axis], axis_names[axis], axis == 2 ? "|omega" : ""))) {
    return 1;
  }
  if (candidate.may_be_vector && matches(own, "vel(ocity)?|uvw?|wind")) return 2;
  if (matches(standard, std::format("(.*_)?({})_(.*_)?(velocity|wind)(_.*)?", direction))) return 3;
  return std::nullopt;
}

/// Prefers the best fit, then the group of `partner`, then the outermost group.
std::string choose(int axis, const Inventory& inventory, const std::string& partner) {
  std::map<std::tuple<int, bool, std::ptrdiff_t>, std::vector<std::string>> ranked;
  for (const auto& [name, candidate] : inventory) {
    const auto fit = misfit(axis, name, candidate);
    const auto other = inventory.find(partner);
    if (!fit || (other != inventory.end() && other->second.rank != candidate.rank)) continue;
    ranked[{*fit, group_of(name) != group_of(partner), std::ranges::count(name, '/')}].push_back(
        name);
  }
  if (ranked.empty()) return "";
  const std::vector<std::string>& best = ranked.begin()->second;
  if (best.size() > 1) {
    throw InputError("any of {0} could be {1}; choose with velocity.{1} = {{ variable = \"{2}\" }}",
                     joined(best, ", "), component_names[axis], best.front());
  }
  return best.front();
}

}  // namespace

void discover_components(std::array<FieldSpec, 3>& velocity) {
  std::map<std::vector<std::string>, Inventory> inventories;
  const FileVariable* first = nullptr;
  for (int axis = 0; axis < 3; ++axis) {
    if (!velocity[axis].stored) continue;
    FileVariable& source = velocity[axis].stored.value();
    if (source.variable.empty()) {
      at_origin(source.origin, [&] {
        if (!inventories.contains(source.patterns))
          inventories[source.patterns] = inventory_of(source);
        const Inventory& inventory = inventories[source.patterns];
        const std::string partner = first != nullptr ? first->variable : "";
        source.variable = choose(axis, inventory, partner);
        const bool shares_vector =
            inventory.contains(partner) && inventory.at(partner).may_be_vector &&
            (axis == 1 || velocity[1].stored.value_or(source).variable == partner);
        if (source.variable.empty() && shares_vector) source.variable = partner;
      });
    }
    if (first == nullptr) first = &source;
  }
  const auto identity = [&](int axis) {
    const auto& source = velocity[axis].stored;
    return source && !source->variable.empty()
               ? std::optional(std::pair(source->variable, source->patterns))
               : std::nullopt;
  };
  for (int axis = 0; axis < 3; ++axis) {
    const bool shared = identity(axis) && (identity(axis) == identity((axis + 1) % 3) ||
                                           identity(axis) == identity((axis + 2) % 3));
    if (auto& source = velocity[axis].stored; source && shared && !source->component)
      source->component = axis;
  }
}

std::string list_fields(const FileVariable& source) {
  constexpr std::size_t longest_list = 30;
  const NetcdfFile file(expand_patterns(source).front());
  std::vector<std::string> fields;
  for (const auto& [name, variable] : file.variables()) {
    if (variable.dimensions().size() < 2 || fields.size() == longest_list) continue;
    fields.push_back(group_of(name) + variable.describe());
  }
  if (fields.empty())
    return std::format("{} holds no variable of two or more dimensions", file.path().string());
  return std::format("{} holds\n    {}", file.path().string(), joined(fields, "\n    "));
}

}  // namespace footpoint
