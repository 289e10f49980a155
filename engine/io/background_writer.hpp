#pragma once

#include <deque>

#include "deck/deck.hpp"
#include "domain/domain.hpp"
#include "input/io_thread.hpp"
#include "io/parallel_file.hpp"

namespace footpoint {

/// Writes files on the I/O thread while the caller goes on. Jobs run in the order given, which must
/// be the same on every rank, and talk over a communicator of their own. After one fails, the rest
/// are dropped, so no checkpoint is published whose snapshots are missing.
class BackgroundWriter {
 public:
  using Job = std::function<void(const Communicator&)>;
  using Opener = std::function<std::unique_ptr<FieldFile>(const Communicator&)>;

  /// Collective.
  BackgroundWriter(const Domain& domain, int buffers);
  ~BackgroundWriter();
  BackgroundWriter(const BackgroundWriter&) = delete;
  BackgroundWriter& operator=(const BackgroundWriter&) = delete;

  /// Enough blocks to hold one file, as far as a few GiB allow.
  static int buffers_for(const Deck& deck, const Partition& partition);

  /// `note` is for the log once the job is done.
  void queue(Job job, std::string note = "");
  /// `fetch(n, values)` gives field n on this thread. It waits only if no buffer is free.
  void write(Opener open, int fields, const std::function<void(int, const HostField&)>& fetch);

  /// The notes of the jobs that have ended. Does not wait, and so differs between ranks.
  std::vector<std::string> collect();
  bool has_failed() const { return static_cast<bool>(failure_); }
  /// Waits for every job. Then `collect` has all notes, and `has_failed` is the same on all ranks.
  void wait() const;
  void throw_if_failed() const;

 private:
  struct Pending {
    std::shared_future<void> done;
    std::string note;
  };

  struct Slot {
    HostField values;
    std::shared_future<void> written;
  };

  Communicator ranks_;
  std::vector<Slot> slots_;
  std::size_t next_slot_ = 0;
  std::deque<Pending> pending_;
  std::exception_ptr failure_;
  // Only the I/O thread touches these.
  std::unique_ptr<FieldFile> file_;
  bool dropping_ = false;
};

}  // namespace footpoint
