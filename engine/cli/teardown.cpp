#include "cli/teardown.hpp"

#include <hdf5.h>

namespace footpoint {

void skip_hdf5_teardown() {
  H5dont_atexit();
  H5open();
}

}  // namespace footpoint
