#include "input/calendar.hpp"

#include <cmath>
#include <format>
#include <regex>

#include "input/units.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

constexpr double seconds_per_day = 86400;

std::string day_text(std::int64_t year, int month, int day) {
  return std::format("{:04}-{:02}-{:02}", year, month, day);
}

}  // namespace

Calendar::Calendar(const std::string& name) {
  constexpr std::pair<const char*, Kind> kinds[] = {
      {"|standard|gregorian", Kind::standard},
      {"proleptic_gregorian", Kind::proleptic_gregorian},
      {"julian", Kind::julian},
      {"no_?leap|365_day", Kind::days_365},
      {"all_leap|366_day", Kind::days_366},
      {"360_day", Kind::days_360}};
  for (const auto& [pattern, kind] : kinds) {
    kind_ = kind;
    if (matches(name, pattern)) return;
  }
  throw InputError("'{}' is not a calendar of the CF conventions", name);
}

std::int64_t Calendar::day_number(std::int64_t year, int month, int day) const {
  if (kind_ == Kind::days_360) return 360 * year + 30 * (month - 1) + day;
  // Years that start in March have their leap day last. The shift keeps them positive.
  const std::int64_t years = year + 4'000'000 - (month < 3 ? 1 : 0);
  const std::int64_t days = 365 * (years - 4'000'000) + (153 * ((month + 9) % 12) + 2) / 5 + day;
  const std::int64_t julian = days + years / 4 - 1'000'000;
  switch (kind_) {
    case Kind::days_365: return days;
    case Kind::days_366: return days + years - 4'000'000;
    case Kind::julian: return julian;
    default: break;
  }
  const bool before_reform =
      kind_ == Kind::standard && std::tuple(year, month, day) < std::tuple(1582, 10, 15);
  return before_reform ? julian : julian - years / 100 + years / 400 + 30'002;
}

std::optional<double> Calendar::instant(const std::string& text) const {
  static const std::regex pattern(
      R"((-?\d{1,6})(?:-(\d\d?)(?:-(\d\d?))?)?(?:[T_ ]+(\d\d?)(?::(\d\d?)(?::(\d\d?(?:\.\d*)?))?)?)?)"
      R"( *(?:Z|UTC|GMT)? *(?:([+-]?)(\d\d?):?(\d\d)?)?)");
  std::smatch parts;
  if (!std::regex_match(text, parts, pattern)) return std::nullopt;
  const auto part = [&](int n, double otherwise) {
    return parts[n].matched ? std::stod(parts[n]) : otherwise;
  };
  const std::int64_t year = std::stoll(parts[1]);
  const auto month = static_cast<int>(part(2, 1));
  const auto day = static_cast<int>(part(3, 1));
  const double midnight = static_cast<double>(day_number(year, month, day)) * seconds_per_day;
  // A day that the calendar lacks comes back as another.
  if (!date(midnight).starts_with(day_text(year, month, day))) return std::nullopt;
  if (part(4, 0) > 24 || part(5, 0) >= 60 || part(6, 0) >= 61) return std::nullopt;
  const double zone = (parts[7] == "-" ? -60 : 60) * (60 * part(8, 0) + part(9, 0));
  return midnight + 3600 * part(4, 0) + 60 * part(5, 0) + part(6, 0) - zone;
}

std::string Calendar::date(double instant) const {
  constexpr std::int64_t milliseconds_per_day = 86'400'000;
  const std::int64_t rounded = std::llround(instant * 1000);
  const auto number =
      static_cast<std::int64_t>(std::floor(static_cast<double>(rounded) / milliseconds_per_day));
  const std::int64_t clock = rounded - number * milliseconds_per_day;
  std::int64_t year = number / (number > 0 ? 366 : 360) - 2;
  int month = 1;
  int day = 31;
  while (day_number(year + 1, 1, 1) <= number) ++year;
  while (month < 12 && day_number(year, month + 1, 1) <= number) ++month;
  while (day_number(year, month, day) != number) --day;
  return std::format("{} {:02}:{:02}:{:02}{}", day_text(year, month, day), clock / 3'600'000,
                     clock / 60'000 % 60, clock / 1000 % 60,
                     clock % 1000 == 0 ? "" : std::format(".{:03}", clock % 1000));
}

std::optional<double> Calendar::year() const {
  if (kind_ < Kind::days_365) return std::nullopt;
  return static_cast<double>(day_number(2, 1, 1) - day_number(1, 1, 1)) * seconds_per_day;
}

std::optional<TimeUnits> TimeUnits::parse(const std::string& text, const Calendar& calendar) {
  static const std::regex pattern(" *(.+?)(?: +since +(.+))?", std::regex::icase);
  std::smatch parts;
  if (!std::regex_match(text, parts, pattern)) return std::nullopt;
  std::optional<double> seconds = conversion(parts[1], "s");
  // UDUNITS takes these for fractions of the tropical year, which no file means.
  if (matches(parts[1], "years?|yr")) seconds = calendar.year();
  if (matches(parts[1], "months?")) {
    seconds = calendar == Calendar("360_day") ? std::optional(30 * seconds_per_day) : std::nullopt;
  }
  const std::optional<double> epoch = parts[2].matched ? calendar.instant(parts[2]) : std::nullopt;
  if (!seconds || !(*seconds > 0) || parts[2].matched != epoch.has_value()) return std::nullopt;
  return TimeUnits{*seconds, epoch};
}

}  // namespace footpoint
