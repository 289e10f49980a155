#pragma once

#include "deck/deck.hpp"
#include "input/calendar.hpp"

namespace footpoint {

/// The files that a variable's patterns name. Each glob's are in natural order: 2 before 10.
std::vector<std::filesystem::path> expand_patterns(const FileVariable& source);

/// Every record of a variable in its files, in order of time. Throws InputError.
struct Catalogue {
  struct Entry {
    Record record;
    double time = 0;  ///< in seconds from `epoch`, where the times have units
  };

  /// `cells` is as for VariableShape.
  Catalogue(const FileVariable& source, const Index3& cells, const std::string& spare_time_units);

  const Entry& frame(std::int64_t number) const;
  /// An entry's time, counted as `other` counts it.
  double time_in(const Catalogue& other, const Entry& entry) const;
  /// As a date where there is one.
  std::string describe(double time) const;

  std::vector<Entry> entries;
  std::string layout;    ///< "a.nc holds u(time = 5, y = 51, x = 91)"
  std::string no_times;  ///< why the times cannot be used; empty if they can
  bool in_seconds = false;
  std::optional<double> epoch;
  Calendar calendar;
  std::string calendar_name;
};

}  // namespace footpoint
