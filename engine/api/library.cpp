#include "api/library.hpp"

#include <dlfcn.h>

namespace footpoint {
namespace {

/// Found on loading, before the host can change its working directory.
const std::filesystem::path library_directory = [] {
  Dl_info self{};
  dladdr(&library_directory, &self);
  return std::filesystem::canonical(self.dli_fname).parent_path();
}();

}  // namespace

PluginLoader library_loader() { return PluginLoader(library_directory / "footpoint"); }

void require_usable(MPI_Comm ranks) {
  if (!mpi_is_running())
    throw Error(exit_bad_input, "MPI must be running: call MPI_Init first", true);
  if (ranks == MPI_COMM_NULL)
    throw Error(exit_bad_input, "the communicator is MPI_COMM_NULL", true);
}

}  // namespace footpoint
