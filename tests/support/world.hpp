#pragma once

#include "backend/loader.hpp"
#include "domain/communicator.hpp"

namespace footpoint::test {

/// The ranks and backends of the test program.
const Communicator& world();
PluginLoader& loader();

/// The build tree or installation that it stands in.
inline std::filesystem::path prefix() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace footpoint::test
