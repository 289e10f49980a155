#include "deck/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace footpoint {

double Span::blend(double time) const {
  if (records[0] == records[1]) return 0;
  return std::clamp((time - times[0]) / (times[1] - times[0]), 0.0, 1.0);
}

Span Timeline::span_from(double time, int direction) const {
  time += direction * tolerance();
  const bool loops = extension == Extension::loop;
  const double turn = loops ? std::floor(time / period) * period : 0;
  const int last = static_cast<int>(times.size()) - 1;
  const auto later = std::upper_bound(times.begin() + (loops ? 1 : 0), times.end(), time - turn);
  const int next = static_cast<int>(later - times.begin());
  Span span;
  if (next == 0) {
    span = {{0, 0}, {-HUGE_VAL, 0}};
  } else if (next <= last) {
    span = {{next - 1, next}, {turn + later[-1], turn + later[0]}};
  } else {
    span = {{last, loops ? 0 : last}, {turn + times.back(), loops ? turn + period : HUGE_VAL}};
  }
  if (direction > 0) return span;
  return {{span.records[1], span.records[0]}, {span.times[1], span.times[0]}};
}

std::vector<int> Timeline::records_within(double from, double to) const {
  if (steady()) return {0};
  if (extension == Extension::loop) to = std::min(to, from + period);
  std::set<int> found;
  do {
    const Span span = span_from(from, 1);
    found.insert(std::begin(span.records), std::end(span.records));
    from = span.times[1];
  } while (from < to - tolerance());
  return {found.begin(), found.end()};
}

}  // namespace footpoint
