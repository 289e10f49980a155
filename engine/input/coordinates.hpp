#pragma once

#include "deck/geometry.hpp"
#include "input/netcdf_file.hpp"

namespace footpoint {

/// The values of a coordinate variable, and what they measure. Throws InputError.
struct Coordinates {
  enum class Kind : std::uint8_t { unitless, length, degrees, pressure, other };

  Coordinates(const NetcdfVariable& variable, int axis);

  /// With faces from the CF `bounds` where there are any, and without a longitude that repeats.
  Axis to_axis() const;

  NetcdfVariable variable;
  std::vector<double> values;  ///< ascending; longitude runs on past 360
  bool descending = false;
  bool is_longitude = false;
  Kind kind = Kind::unitless;
  double scale = 1;  ///< to metres or pascals
};

}  // namespace footpoint
