#include "io/background_writer.hpp"

#include <algorithm>

namespace footpoint {

BackgroundWriter::BackgroundWriter(const Domain& domain, int buffers)
    : ranks_(domain.ranks.handle()) {
  domain.ranks.together([&] {
    for (int n = 0; n < buffers; ++n)
      slots_.push_back({{domain.backend, domain.precision,
                         static_cast<std::size_t>(domain.layout.interior().count())}});
  });
}

BackgroundWriter::~BackgroundWriter() {
  queue_io([&] { file_.reset(); }).wait();
}

int BackgroundWriter::buffers_for(const Deck& deck, const Partition& partition) {
  constexpr std::size_t budget = std::size_t{4} << 30;
  const std::size_t fitting =
      budget / (partition.layout.interior().count() * bytes_per_value(deck.run.precision));
  return static_cast<int>(std::clamp<std::size_t>(
      fitting, 1, std::max(stored_fields(deck).size(), deck.output.fields.size())));
}

void BackgroundWriter::queue(Job job, std::string note) {
  const auto guarded = [this, job = std::move(job)] {
    if (dropping_) return;
    try {
      job(ranks_);
    } catch (...) {
      dropping_ = true;
      file_.reset();
      throw;
    }
  };
  pending_.push_back({queue_io(guarded), std::move(note)});
}

void BackgroundWriter::write(Opener open, int fields,
                             const std::function<void(int, const HostField&)>& fetch) {
  queue([this, open = std::move(open)](const Communicator& ranks) { file_ = open(ranks); });
  for (int n = 0; n < fields; ++n) {
    Slot& slot = slots_[next_slot_++ % slots_.size()];
    if (slot.written.valid()) slot.written.wait();
    fetch(n, slot.values);
    queue([this, &slot](const Communicator&) { file_->add(slot.values); });
    slot.written = pending_.back().done;
  }
  queue([this](const Communicator&) {
    file_->finish();
    file_.reset();
  });
}

std::vector<std::string> BackgroundWriter::collect() {
  std::vector<std::string> notes;
  for (; !pending_.empty() && is_ready(pending_.front().done); pending_.pop_front()) {
    try {
      pending_.front().done.get();
    } catch (const SharedError&) {
      failure_ = std::current_exception();
    }
    if (!failure_ && !pending_.front().note.empty())
      notes.push_back(std::move(pending_.front().note));
  }
  return notes;
}

void BackgroundWriter::wait() const {
  if (!pending_.empty()) pending_.back().done.wait();
}

void BackgroundWriter::throw_if_failed() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace footpoint
