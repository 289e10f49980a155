#include "domain/communicator.hpp"

#include <format>

#include "support/errors.hpp"

namespace footpoint {

bool mpi_is_running() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return started != 0 && ended == 0;
}

Communicator::Communicator(MPI_Comm parent) {
  MPI_Comm_dup(parent, &world_);
  MPI_Comm_rank(world_, &rank_);
  MPI_Comm_size(world_, &size_);
  MPI_Comm_split_type(world_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node_);
  MPI_Comm_rank(node_, &rank_on_node_);
}

Communicator::~Communicator() {
  if (!mpi_is_running()) return;
  MPI_Comm_free(&node_);
  MPI_Comm_free(&world_);
}

std::string Communicator::broadcast(std::string text, int from) const {
  auto length = static_cast<int>(text.size());
  MPI_Bcast(&length, 1, MPI_INT, from, world_);
  text.resize(length);
  MPI_Bcast(text.data(), length, MPI_CHAR, from, world_);
  return text;
}

double Communicator::sum_on_node(double value, const std::string& group) const {
  const auto colour = static_cast<int>(std::hash<std::string>{}(group) >> 33);
  MPI_Comm members = MPI_COMM_NULL;
  MPI_Comm_split(node_, colour, 0, &members);
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, members);
  MPI_Comm_free(&members);
  return value;
}

void Communicator::share(const std::exception_ptr& failure) const {
  const auto first = static_cast<int>(reduced<std::int64_t>(failure ? rank_ : size_, MPI_MIN));
  if (first == size_) return;

  std::string message;
  std::int64_t status = 0;
  if (rank_ == first) {
    try {
      std::rethrow_exception(failure);
    } catch (const std::exception& error) {
      message = error.what();
      status = exit_status(error);
    }
  }
  message = broadcast(message, first);
  status = reduced(status, MPI_MAX);
  if (any(!failure) && first != 0) message += std::format(" (on rank {})", first);
  throw SharedError(static_cast<int>(status), message);
}

}  // namespace footpoint
