#pragma once

#include <functional>

#include "domain/domain.hpp"

namespace footpoint {

/// Gathers reductions, so that any number of them cost one wait for the device and one for the
/// ranks.
class Reductions {
 public:
  /// Room for any kernel's tally.
  struct Slot {
    std::uint64_t words[15];
    std::uint64_t sums;  ///< how many of the words are sums; the rest are maxima
  };

  struct Job {
    int sums;
    std::function<void(void* result)> launch;
    /// Takes the total over all ranks. If it returns false, the job is run again.
    std::function<bool(const Slot& total)> accept;
  };

  Reductions(const Domain& domain, std::size_t most_jobs);
  ~Reductions();
  Reductions(const Reductions&) = delete;
  Reductions& operator=(const Reductions&) = delete;

  const Domain& domain() const { return domain_; }

  /// What the job reads must stay as it is until `finish`.
  void start(Job job);
  /// Collective.
  void finish();

 private:
  const Domain& domain_;
  Buffer slots_;
  std::vector<Job> jobs_;
  MPI_Datatype slot_type_ = MPI_DATATYPE_NULL;
  MPI_Op combine_ = MPI_OP_NULL;
};

}  // namespace footpoint
