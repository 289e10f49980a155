#pragma once

#include "backend/loader.hpp"
#include "domain/communicator.hpp"

namespace footpoint::test {

/// The ranks and backends of the test program.
const Communicator& world();
PluginLoader& loader();

}  // namespace footpoint::test
