#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace footpoint {

/// What the velocity does before its first record and after its last.
enum class Extension : std::uint8_t { none, loop, hold };

/// The time from one record to the next.
struct Span {
  int records[2]{};
  double times[2]{};  ///< one is infinite where a record is held

  /// The weight of the second record.
  double blend(double time) const;
};

/// When the records of the velocity hold, in physical time.
struct Timeline {
  /// Times this close, as a fraction of the usual interval, are the same. Files round them.
  static constexpr double rounding = 1e-4;

  bool steady() const { return times.size() < 2; }
  double tolerance() const { return rounding * interval; }

  /// The span that starts at `time` or holds it, going in `direction`. Its records are in that
  /// order.
  Span span_from(double time, int direction) const;
  /// In ascending order, each record that has weight at some time from `from` to `to`.
  std::vector<int> records_within(double from, double to) const;

  std::vector<double> times;  ///< from the first
  double interval = 0;        ///< the median
  Extension extension = Extension::none;
  double period = 0;  ///< of a loop

  std::string units = "1";  ///< of time, for snapshots: "seconds since 2016-02-01 12:00:00"
  std::string calendar;
};

}  // namespace footpoint
