#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace footpoint {

/// One of the calendars of the CF conventions. An instant is a number of seconds from its origin.
class Calendar {
 public:
  /// Throws InputError for an unknown name. An empty one is the standard calendar.
  explicit Calendar(const std::string& name = "");

  /// Of text such as "1970-01-01 00:00:00 +01:00"; nothing if that is no date of this calendar.
  std::optional<double> instant(const std::string& text) const;
  /// "2016-02-01 12:00:00"
  std::string date(double instant) const;
  /// In seconds, if all years have one length.
  std::optional<double> year() const;

  bool operator==(const Calendar&) const = default;

 private:
  enum class Kind : std::uint8_t {
    standard,
    proleptic_gregorian,
    julian,
    days_365,
    days_366,
    days_360
  };

  std::int64_t day_number(std::int64_t year, int month, int day) const;

  Kind kind_ = Kind::standard;
};

/// What the numbers of a time variable mean.
struct TimeUnits {
  /// Nothing if the text is not a unit of time of a fixed length, with or without "since DATE".
  static std::optional<TimeUnits> parse(const std::string& text, const Calendar& calendar);

  double seconds = 1;
  std::optional<double> epoch;
};

}  // namespace footpoint
