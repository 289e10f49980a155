#include "velocity/device_records.hpp"

#include <algorithm>

namespace footpoint {
namespace {

int slot_count(const Deck& deck) { return deck.timeline.steady() ? 1 : 3; }

}  // namespace

int DeviceRecords::field_count(const VelocityModel& model) {
  return slot_count(model.deck()) * model.stored_components();
}

DeviceRecords::DeviceRecords(const Domain& domain, const VelocityModel& model, HaloExchange& halo)
    : domain_(domain),
      deck_(model.deck()),
      halo_(halo),
      storage_(domain, field_count(model)),
      slots_(slot_count(deck_)),
      reader_(model.reader()) {
  for (int n = 0; n < model.stored_components(); ++n) {
    // Pinning memory takes longer than one slow copy.
    staging_.push_back({deck_.timeline.steady()
                            ? HostField(domain.precision, domain.layout.size)
                            : HostField(domain.backend, domain.precision, domain.layout.size)});
  }
}

int DeviceRecords::slot_of(int record) const {
  const auto found =
      std::ranges::find_if(slots_, [&](const Slot& slot) { return slot.record == record; });
  return found == slots_.end() ? none : static_cast<int>(found - slots_.begin());
}

Fields DeviceRecords::fields_of(int slot) const {
  const auto components = static_cast<int>(reader_.axes().size());
  return storage_.fields().slice(slot * components, components);
}

Peaks DeviceRecords::hold(const Span& span) {
  const auto [first, second] = span.records;
  if (slot_of(first) == none)
    take(first, second, first == second || slot_of(second) != none ? none : second);
  int next = none;
  const int direction = deck_.time.direction();
  if (!deck_.timeline.steady() &&
      (deck_.time.end - span.times[1]) * direction > deck_.timeline.tolerance()) {
    next = deck_.timeline.span_from(span.times[1], direction).records[1];
  }
  if (slot_of(second) == none) take(second, first, next == first || next == second ? none : next);
  return higher_of(slots_[slot_of(first)].peaks, slots_[slot_of(second)].peaks);
}

void DeviceRecords::start_reading(std::size_t component, int record) {
  Staging& staging = staging_[component];
  staging.record = record;
  if (record == none) return;
  staging.values.visit([&]<class Real>(std::span<Real> values) {
    const auto place = [values, this](const Index3& first) {
      const std::int64_t shift =
          domain_.layout.position(domain_.block.first) - domain_.layout.origin;
      return &values[domain_.layout.position(first) - shift];
    };
    reader_.start<Real>(reader_.axes()[component], record, {}, place);
  });
}

void DeviceRecords::start_upload(std::size_t component) {
  Staging& staging = staging_[component];
  if (std::exchange(staging.uploading, true)) return;
  const OnLane lane(domain_.backend, Lane::transfer);
  domain_.backend.follow(Lane::main);
  domain_.backend.start_upload(
      domain_.start_of(fields_of(spare_).slice(static_cast<int>(component))), staging.values.data(),
      staging.values.bytes());
}

void DeviceRecords::take(int record, int kept, int next) {
  const auto finish_upload = [&](Staging& staging) {
    OnLane(domain_.backend, Lane::transfer)->finish();
    staging.uploading = false;
  };
  for (std::size_t n = 0; n < staging_.size(); ++n) {
    if (staging_[n].record == record) continue;
    finish_upload(staging_[n]);
    start_reading(n, record);
  }
  Slot& slot = slots_[spare_];
  for (std::size_t n = 0; n < staging_.size(); ++n) {
    const int axis = reader_.axes()[n];
    slot.peaks[axis] = reader_.finish(axis);
    start_upload(n);
    finish_upload(staging_[n]);
    // Each component's buffer is filled again at once, so the reader never waits for the others.
    start_reading(n, next);
  }
  slot.record = record;
  halo_.fill(fields_of(spare_));
  if (deck_.timeline.steady()) return staging_.clear();
  spare_ = (spare_ + (slots_[(spare_ + 1) % 3].record == kept ? 2 : 1)) % 3;
  slots_[spare_].record = none;
}

void DeviceRecords::point(VelocitySource& source, const Span& span, double time) {
  hold(span);
  const Fields first = fields_of(slot_of(span.records[0]));
  for (int n = 0; n < first.count; ++n) source.stored[reader_.axes()[n]] = first.slice(n);
  source.to_next_record =
      (fields_of(slot_of(span.records[1])).first - first.first) * domain_.layout.size;
  source.blend = span.blend(time);
  for (std::size_t n = 0; n < staging_.size(); ++n) {
    if (staging_[n].record != none && reader_.is_done(reader_.axes()[n])) start_upload(n);
  }
}

}  // namespace footpoint
