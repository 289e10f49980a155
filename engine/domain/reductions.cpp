#include "domain/reductions.hpp"

namespace footpoint {
namespace {

using Slot = Reductions::Slot;

void combine(void* from, void* to, int* count, MPI_Datatype* /*type*/) {
  for (int n = 0; n < *count; ++n) {
    const Slot& part = static_cast<const Slot*>(from)[n];
    Slot& total = static_cast<Slot*>(to)[n];
    for (std::size_t word = 0; word < std::size(total.words); ++word) {
      total.words[word] = word < total.sums ? total.words[word] + part.words[word]
                                            : greater(total.words[word], part.words[word]);
    }
  }
}

}  // namespace

Reductions::Reductions(const Domain& domain, std::size_t most_jobs)
    : domain_(domain), slots_(domain.backend, most_jobs * sizeof(Slot), Memory::staging) {
  MPI_Type_contiguous(sizeof(Slot) / sizeof(std::uint64_t), MPI_UINT64_T, &slot_type_);
  MPI_Type_commit(&slot_type_);
  MPI_Op_create(combine, 1, &combine_);
}

Reductions::~Reductions() {
  if (!mpi_is_running()) return;
  MPI_Op_free(&combine_);
  MPI_Type_free(&slot_type_);
}

void Reductions::start(Job job) {
  job.launch(slots_.data<Slot>() + jobs_.size());
  jobs_.push_back(std::move(job));
}

void Reductions::finish() {
  while (!jobs_.empty()) {
    std::vector<Job> jobs = std::exchange(jobs_, {});
    auto* slots = slots_.data<Slot>();
    domain_.backend.finish();
    for (std::size_t n = 0; n < jobs.size(); ++n) slots[n].sums = jobs[n].sums;
    MPI_Allreduce(MPI_IN_PLACE, slots, static_cast<int>(jobs.size()), slot_type_, combine_,
                  domain_.ranks.handle());
    // A job that runs again takes a slot that has been read.
    for (std::size_t n = 0; n < jobs.size(); ++n) {
      if (!jobs[n].accept(slots[n])) start(std::move(jobs[n]));
    }
  }
}

}  // namespace footpoint
