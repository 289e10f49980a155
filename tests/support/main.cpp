#include <gtest/gtest.h>

#include <cstdlib>

#include "cli/lone_process.hpp"
#include "support/world.hpp"

namespace footpoint::test {
namespace {

std::unique_ptr<Communicator> the_world;
std::unique_ptr<PluginLoader> the_loader;

}  // namespace

const Communicator& world() { return *the_world; }
PluginLoader& loader() { return *the_loader; }

}  // namespace footpoint::test

int main(int argc, char** argv) {
  using namespace footpoint;
  prepare_lone_process();
  setenv("RC_PARAMS", "seed=1 max_success=1000", 0);
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
  test::the_world = std::make_unique<Communicator>(MPI_COMM_WORLD);
  test::the_loader = std::make_unique<PluginLoader>(test::prefix() / "lib" / "footpoint");
  testing::InitGoogleTest(&argc, argv);
  auto& listeners = testing::UnitTest::GetInstance()->listeners();
  if (!test::world().is_root()) delete listeners.Release(listeners.default_result_printer());
  const int status = RUN_ALL_TESTS();
  test::the_loader.reset();
  test::the_world.reset();
  MPI_Finalize();
  return status;
}
