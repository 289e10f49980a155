#include <chrono>
#include <format>

#include "deck/timeline.hpp"
#include "generators.hpp"
#include "input/calendar.hpp"
#include "input/units.hpp"

namespace footpoint::test {
namespace {

constexpr double day = 86400;

double days_between(const char* calendar, const std::string& from, const std::string& to) {
  return (Calendar(calendar).instant(to).value() - Calendar(calendar).instant(from).value()) / day;
}

TEST(Calendar, KnowsEachKindOfFebruary) {
  for (const auto& [name, days] :
       {std::pair("standard", 1), {"julian", 2}, {"noleap", 1}, {"all_leap", 2}, {"360_day", 3}}) {
    EXPECT_EQ(days_between(name, "1900-02-28", "1900-03-01"), days) << name;
  }
  EXPECT_EQ(days_between("standard", "1582-10-04", "1582-10-15"), 1);
  EXPECT_EQ(days_between("proleptic_gregorian", "1582-10-04", "1582-10-15"), 11);
  EXPECT_EQ(days_between("", "2000-1-1 6:00:00 +6:00", "2000-01-02T00:00Z"), 1);
}

TEST(Calendar, RefusesDatesThatItLacks) {
  for (const char* text : {"2001-02-29", "2000-02-31", "2000-04-31", "2000-13-01", "2000-00-01",
                           "2000-01-00", "1582-10-10", "2000-01-01 25:00", "2000-01-01 00:60"}) {
    EXPECT_FALSE(Calendar().instant(text)) << text;
  }
  EXPECT_FALSE(Calendar("noleap").instant("2000-02-29"));
  EXPECT_FALSE(Calendar("360_day").instant("2000-01-31"));
  EXPECT_EQ(days_between("360_day", "2000-02-30", "2000-03-01"), 1);
  EXPECT_EQ(days_between("", "1999-12-31 24:00", "2000-01-01"), 0);
  EXPECT_EQ(days_between("", "0000-01-01", "1-1-1"), 366);
}

TEST(Calendar, AgreesWithTheStandardLibrary) {
  EXPECT_TRUE(rc::check([] {
    const int days = pick(-700'000, 700'000);
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
    const std::string text =
        std::format("{}-{}-{}", int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
    RC_ASSERT(days_between("proleptic_gregorian", "1970-01-01", text) == days);
  }));
}

TEST(Calendar, ReadsEveryDateThatItWrites) {
  EXPECT_TRUE(rc::check([] {
    const Calendar calendar(std::array{"", "proleptic_gregorian", "julian", "noleap", "366_day",
                                       "360_day"}[pick(0, 6)]);
    const double instant = day * pick(-100'000, 1'000'000) + 0.25 * pick(0, 4 * 86400);
    RC_ASSERT(calendar.instant(calendar.date(instant)).value() == instant);
  }));
}

TEST(Units, MonthsAndYearsCountOnlyWhereTheyHaveOneLength) {
  EXPECT_FALSE(TimeUnits::parse("months since 2000-01-01", Calendar()));
  EXPECT_FALSE(TimeUnits::parse("years since 2000-01-01", Calendar()));
  EXPECT_EQ(TimeUnits::parse("months since 2000-01-01", Calendar("360_day")).value().seconds,
            30 * day);
  EXPECT_EQ(TimeUnits::parse("years", Calendar("noleap")).value().seconds, 365 * day);
  EXPECT_DOUBLE_EQ(conversion("cm s-1", "m/s").value(), 0.01);
  EXPECT_FALSE(conversion("s/m", "m/s"));
}

TEST(Timeline, SpansFollowOneAnotherInBothDirections) {
  EXPECT_TRUE(rc::check([] {
    Timeline line{.times = {0}, .interval = 1, .extension = Extension::loop};
    for (int n = pick(1, 6); n > 0; --n)
      line.times.push_back(line.times.back() + pick_real(0.5, 2));
    line.period = line.times.back() + pick_real(0.5, 2);
    const int direction = 2 * pick(0, 2) - 1;
    const double time = pick_real(-50, 50);
    Span span = line.span_from(time, direction);
    RC_ASSERT((time - span.times[0]) * direction >= -line.tolerance());
    RC_ASSERT((span.times[1] - time) * direction > 0);
    const std::vector<int> listed =
        line.records_within(std::min(time, span.times[1]), std::max(time, span.times[1]));
    RC_ASSERT(std::ranges::count(listed, span.records[1]) == 1);
    for (int n = 0; n < 10; ++n) {
      const Span next = line.span_from(span.times[1], direction);
      RC_ASSERT(next.records[0] == span.records[1]);
      RC_ASSERT(std::fabs(next.times[0] - span.times[1]) < 1e-12);
      RC_ASSERT(std::fabs(std::remainder(next.times[1] - line.times[next.records[1]],
                                         line.period)) < 1e-12);
      span = next;
    }
  }));
}

}  // namespace
}  // namespace footpoint::test
