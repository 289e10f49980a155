#pragma once

#include "backend/loader.hpp"
#include "domain/communicator.hpp"
#include "support/errors.hpp"

namespace footpoint {

/// Finds the backends in footpoint/ beside the library, and in FOOTPOINT_BACKEND_PATH.
PluginLoader library_loader();

/// Throws Error unless MPI can serve `ranks`.
void require_usable(MPI_Comm ranks);

/// Runs work on behalf of a caller, who is promised no exception but Error.
template <class Work>
auto guarded(MPI_Comm ranks, const Work& work) {
  require_usable(ranks);
  try {
    return work();
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    int size = 0;
    MPI_Comm_size(ranks, &size);
    throw Error(exit_status(error), error.what(), size == 1);
  }
}

}  // namespace footpoint
