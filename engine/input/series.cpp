#include "input/series.hpp"

#include <algorithm>
#include <format>

#include "support/errors.hpp"

namespace footpoint {
namespace {

/// The least and greatest physical time at which the velocity is used.
std::pair<double, double> needed_times(const Deck& deck) {
  const double low = std::min(deck.time.start, deck.time.end);
  const double high = std::max(deck.time.start, deck.time.end);
  std::pair times(low, high);
  for (const auto& [name, horizon] : deck.output.lyapunov_exponents) {
    times = {std::min(times.first, low + horizon), std::max(times.second, high + horizon)};
  }
  return times;
}

std::string describe(const Record& record) {
  return std::format("record {} of {}", record.index, record.file.string());
}

}  // namespace

std::vector<int> needed_records(const Deck& deck) {
  const auto [from, to] = needed_times(deck);
  return deck.timeline.records_within(from, to);
}

void make_timeline(Deck& deck, const Catalogue& catalogue, std::optional<std::int64_t> frame) {
  Timeline& timeline = deck.timeline;
  const double first = catalogue.frame(frame.value_or(0)).time;
  if (catalogue.epoch) {
    timeline.units = "seconds since " + catalogue.describe(first);
    timeline.calendar = catalogue.calendar_name.empty() ? "standard" : catalogue.calendar_name;
  }
  if (frame || catalogue.entries.size() == 1) return;
  if (!catalogue.no_times.empty()) {
    throw InputError(
        "{}, but {}; hold one record steady with frame = N, or give time_units, as in \"6 hours\"",
        catalogue.layout, catalogue.no_times)
        .guessing({"velocity.frame=0"});
  }
  std::vector<double> intervals;
  for (const Catalogue::Entry& entry : catalogue.entries) {
    const double time = entry.time - first;
    if (!timeline.times.empty() && time > timeline.times.back())
      intervals.push_back(time - timeline.times.back());
    timeline.times.push_back(time);
  }
  if (intervals.empty()) intervals.push_back(1);
  std::ranges::sort(intervals);
  timeline.interval = intervals[(intervals.size() - 1) / 2];
  if (timeline.period == 0) timeline.period = timeline.times.back() + timeline.interval;
  if (timeline.period < timeline.times.back() - timeline.tolerance()) {
    throw InputError("velocity.period is less than the {:g} that the records span",
                     timeline.times.back());
  }
}

void check_coverage(const Deck& deck, const Catalogue& catalogue) {
  const Timeline& timeline = deck.timeline;
  if (timeline.steady()) return;
  const std::vector<double>& times = timeline.times;
  const std::vector<Catalogue::Entry>& entries = catalogue.entries;
  const std::vector<int> needed = needed_records(deck);
  const auto is_needed = [&](int n) { return std::ranges::binary_search(needed, n); };
  const double longest_gap = deck.series.longest_gap.value_or(1.8 * timeline.interval);
  for (int n = 1; n < std::ssize(times); ++n) {
    const double gap = times[n] - times[n - 1];
    if (gap <= 10 * timeline.tolerance() && (is_needed(n - 1) || is_needed(n))) {
      throw InputError("{}: a duplicate in time: {} and {} are both at {}",
                       deck.origin("velocity.file"), describe(entries[n - 1].record),
                       describe(entries[n].record), catalogue.describe(entries[n].time));
    }
    if (gap > longest_gap + timeline.tolerance() && is_needed(n - 1) && is_needed(n)) {
      throw InputError(
          "{}: a gap in time: no record lies between {} ({}) and {} ({}), though most are {:g} "
          "apart; to interpolate across it, set velocity.max_gap = {:.9g}",
          deck.origin("velocity.file"), catalogue.describe(entries[n - 1].time),
          describe(entries[n - 1].record), catalogue.describe(entries[n].time),
          describe(entries[n].record), timeline.interval, gap);
    }
  }
  const auto [from, to] = needed_times(deck);
  const bool early = from < -timeline.tolerance();
  if (timeline.extension == Extension::none &&
      (early || to > times.back() + timeline.tolerance())) {
    throw InputError(
        "{}: the run needs velocity from t = {:.9g} to {:.9g}, past the {} of the data, which "
        "covers 0 to {:.9g} ({} to {}); shorten it, or set velocity.extend = \"loop\" or \"hold\"",
        deck.origin("time.end"), from, to, early ? "start" : "end", times.back(),
        catalogue.describe(entries.front().time), catalogue.describe(entries.back().time));
  }
}

std::vector<Record> records_at_times(const Deck& deck, const Catalogue& master,
                                     const Catalogue& own) {
  const Timeline& timeline = deck.timeline;
  const auto mismatch = [&](const std::string& what) {
    throw InputError("its times do not match those of the first component: {}", what);
  };
  std::vector<Record> records(timeline.times.size());
  const std::vector<int> needed = needed_records(deck);
  for (const Catalogue::Entry& entry : own.entries) {
    const double time = own.time_in(master, entry) - master.entries.front().time;
    const auto later = std::ranges::lower_bound(timeline.times, time - 10 * timeline.tolerance());
    const auto n = static_cast<int>(later - timeline.times.begin());
    if (n == std::ssize(records) || std::isnan(time)) continue;
    const bool used = std::ranges::binary_search(needed, n);
    if (*later <= time + 10 * timeline.tolerance()) {
      if (used && !records[n].file.empty())
        mismatch(
            std::format("{} is a duplicate of {}", describe(entry.record), describe(records[n])));
      records[n] = entry.record;
    } else if (used && std::ranges::binary_search(needed, n - 1)) {
      mismatch(std::format("only it has a record at {}", own.describe(entry.time)));
    }
  }
  for (const int n : needed) {
    if (records[n].file.empty())
      mismatch(std::format("it has a gap, with no record at {}",
                           master.describe(master.entries[n].time)));
  }
  return records;
}

}  // namespace footpoint
