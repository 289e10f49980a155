#pragma once

#include "deck/deck.hpp"
#include "input/netcdf_file.hpp"

namespace footpoint {

/// What each dimension of a variable is for. Throws InputError where that is ambiguous.
struct VariableShape {
  /// Roles, after the three axes.
  static constexpr int record = 3, component = 4, none = -1;

  /// `cells` is the grid's, with 0 where it is not yet known and 1 along z in 2D.
  VariableShape(const NetcdfVariable& variable, const FileVariable& source, const Index3& cells);

  int length(int role) const {
    return dimension_of[role] == none ? 1 : static_cast<int>(dimensions[dimension_of[role]].length);
  }

  std::vector<Dimension> dimensions;
  std::vector<std::size_t> start;  ///< of a read, in dimensions that are not axes
  std::array<int, 5> dimension_of{none, none, none, none, none};
  std::array<std::optional<NetcdfVariable>, 4> coordinates;
  bool records_are_times = false;
};

/// Whether a variable has a dimension that is named as, or could be, the components of a vector.
bool may_be_vector(const NetcdfVariable& variable);

/// A time that holds for a whole variable: a variable of one value beside it.
std::optional<NetcdfVariable> single_time(const NetcdfVariable& variable);

}  // namespace footpoint
