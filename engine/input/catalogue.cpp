#include "input/catalogue.hpp"

#include <glob.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <numeric>
#include <regex>

#include "input/units.hpp"
#include "input/variable_shape.hpp"
#include "support/errors.hpp"

namespace footpoint {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> expand(const fs::path& directory, const std::string& pattern) {
  std::error_code unknown;
  if (pattern.find_first_of("*?[") == std::string::npos ||
      fs::exists(directory / pattern, unknown)) {
    return {directory / pattern};
  }
  const fs::path literal =
      std::regex_replace(directory.string(), std::regex(R"([*?[\\])"), R"(\$&)");
  glob_t found{};
  glob((literal / pattern).c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<fs::path> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  if (files.empty()) throw InputError("no file matches {}", (directory / pattern).string());
  std::ranges::sort(files, [](const fs::path& a, const fs::path& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return files;
}

/// The times of one file as it states them. There are no values if it states none.
struct StatedTimes {
  std::vector<double> values;
  std::string units;
  std::string calendar;
};

StatedTimes stated_times(const NetcdfVariable& variable, const VariableShape& shape) {
  const bool single = shape.length(VariableShape::record) == 1;
  auto times = shape.records_are_times ? shape.coordinates[VariableShape::record] : std::nullopt;
  if (!times && single) times = single_time(variable);
  if (times) return {times->read_all(), times->text("units"), times->text("calendar")};
  for (const NetcdfVariable& holder : {variable, variable.file_attributes()}) {
    for (const char* name : {"time", "Time", "t"}) {
      if (single && holder.text(name).empty() && holder.numbers(name).size() == 1)
        return {holder.numbers(name)};
    }
  }
  return {};
}

void add_file(Catalogue& catalogue, const fs::path& path, int records, StatedTimes stated,
              const std::string& spare_units) {
  const bool first = catalogue.entries.empty();
  const Calendar calendar(stated.calendar);
  constexpr const char* unusable =
      "is not a fixed length of time, or counts from a date that the calendar lacks";
  std::optional<TimeUnits> units;
  if (!is_unitless(stated.units)) units = TimeUnits::parse(stated.units, calendar);
  if (!units && !is_unitless(spare_units)) {
    units = TimeUnits::parse(spare_units, calendar);
    if (!units) throw InputError("time_units = \"{}\" {}", spare_units, unusable);
  }
  std::string fault;
  if (!units && !is_unitless(stated.units) && spare_units.empty()) {
    fault = std::format("the unit of its times, \"{}\", {}", stated.units, unusable);
  }
  if (stated.values.empty()) {
    if (spare_units.empty()) fault = "nothing gives their times";
    stated.values.resize(records);
    std::ranges::iota(stated.values, catalogue.entries.size());
  }
  const TimeUnits used = units.value_or(TimeUnits{});
  if (first) {
    catalogue.in_seconds = units.has_value();
    catalogue.epoch = used.epoch;
    catalogue.calendar = calendar;
    catalogue.calendar_name = stated.calendar;
  } else if (catalogue.in_seconds != units.has_value() || catalogue.calendar != calendar ||
             catalogue.epoch.has_value() != used.epoch.has_value()) {
    throw InputError("{} and {} count time in different ways, or in different calendars",
                     catalogue.entries.front().record.file.string(), path.string());
  }
  const double shift = used.epoch.value_or(0) - catalogue.epoch.value_or(0);
  for (std::size_t n = 0; n < stated.values.size(); ++n) {
    const double time = shift + stated.values[n] * used.seconds;
    if (!(std::fabs(time) < 1e15))
      fault = std::format("the time of record {} of {} is missing", n, path.string());
    catalogue.entries.push_back({{path, n}, time});
  }
  if (catalogue.no_times.empty()) catalogue.no_times = fault;
}

}  // namespace

std::vector<fs::path> expand_patterns(const FileVariable& source) {
  std::vector<fs::path> files;
  for (const std::string& pattern : source.patterns) {
    for (fs::path& file : expand(source.directory, pattern)) files.push_back(std::move(file));
  }
  return files;
}

Catalogue::Catalogue(const FileVariable& source, const Index3& cells,
                     const std::string& spare_time_units) {
  const std::vector<fs::path> files = expand_patterns(source);
  for (const fs::path& path : files) {
    const NetcdfFile file(path);
    if (files.size() > 1 && !file.variables().contains(source.variable)) continue;
    const NetcdfVariable variable = file.variable(source.variable);
    const VariableShape shape(variable, source, cells);
    if (entries.empty()) layout = std::format("{} holds {}", path.string(), variable.describe());
    add_file(*this, path, shape.length(VariableShape::record), stated_times(variable, shape),
             spare_time_units);
  }
  if (entries.empty()) NetcdfFile(files.front()).variable(source.variable);
  if (files.size() > 1)
    layout += std::format(", and all files together have {} records", entries.size());
  if (!no_times.empty()) {
    epoch.reset();
    return;
  }
  std::ranges::stable_sort(entries, [](const Entry& a, const Entry& b) { return a.time < b.time; });
}

const Catalogue::Entry& Catalogue::frame(std::int64_t number) const {
  if (number >= std::ssize(entries)) {
    throw InputError("{}, so there is no frame {}; the last is {}", layout, number,
                     entries.size() - 1);
  }
  return entries[number];
}

double Catalogue::time_in(const Catalogue& other, const Entry& entry) const {
  const bool comparable = no_times.empty() && other.no_times.empty() &&
                          in_seconds == other.in_seconds && calendar == other.calendar &&
                          epoch.has_value() == other.epoch.has_value();
  return comparable ? entry.time + (epoch.value_or(0) - other.epoch.value_or(0)) : NAN;
}

std::string Catalogue::describe(double time) const {
  return epoch ? calendar.date(*epoch + time)
               : std::format("{:.9g}{}", time, in_seconds ? " s" : "");
}

}  // namespace footpoint
