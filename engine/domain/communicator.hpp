#pragma once

#include <mpi.h>

#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace footpoint {

/// Whether MPI has started and not ended. A host may end it before it drops its engine.
bool mpi_is_running();

/// The ranks of a run. Every method but the accessors is collective.
class Communicator {
 public:
  /// Works on a duplicate of `parent`, so its messages never meet anyone else's.
  explicit Communicator(MPI_Comm parent);
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  MPI_Comm handle() const { return world_; }
  int rank() const { return rank_; }
  int size() const { return size_; }
  int rank_on_node() const { return rank_on_node_; }
  bool is_root() const { return rank_ == 0; }

  template <class T>
  void reduce(std::span<T> values, MPI_Op op) const {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), type_of<T>(), op,
                  world_);
  }

  template <class T>
  T reduced(T value, MPI_Op op) const {
    reduce(std::span<T>(&value, 1), op);
    return value;
  }

  bool any(bool condition) const { return reduced<std::int64_t>(condition ? 1 : 0, MPI_MAX) != 0; }

  std::string broadcast(std::string text, int from = 0) const;

  /// The sum of `value` over the ranks of this node that give the same `group`.
  double sum_on_node(double value, const std::string& group) const;

  /// Runs work that makes no collective call. If it throws on any rank, every rank throws a
  /// SharedError with the first such rank's message, so none is left waiting.
  template <class Work>
  auto together(const Work& work) const {
    using Result = decltype(work());
    if constexpr (std::is_void_v<Result>) {
      std::exception_ptr failure;
      try {
        work();
      } catch (const std::exception&) {
        failure = std::current_exception();
      }
      share(failure);
    } else {
      std::vector<Result> result;
      together([&] { result.push_back(work()); });
      return Result(std::move(result.front()));
    }
  }

  /// Like `together`, for work that only the root does.
  template <class Work>
  void on_root(const Work& work) const {
    together([&] {
      if (is_root()) work();
    });
  }

 private:
  template <class T>
  static MPI_Datatype type_of() {
    static_assert(sizeof(T) == 8);
    if constexpr (std::is_floating_point_v<T>) return MPI_DOUBLE;
    return std::is_signed_v<T> ? MPI_INT64_T : MPI_UINT64_T;
  }

  void share(const std::exception_ptr& failure) const;

  MPI_Comm world_ = MPI_COMM_NULL;
  MPI_Comm node_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
  int rank_on_node_ = 0;
};

}  // namespace footpoint
