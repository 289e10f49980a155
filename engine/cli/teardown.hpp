#pragma once

namespace footpoint {

/// Call before MPI starts. At the end, HDF5 would close again a file whose writing failed, and
/// crash.
void skip_hdf5_teardown();

}  // namespace footpoint
