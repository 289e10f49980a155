#pragma once

#include <cstdlib>
#include <initializer_list>

namespace footpoint {

/// Call before MPI starts. It matters to Open MPI, for a process that no launcher started.
inline void prepare_lone_process() {
  // It would otherwise start a daemon, which is slow and needs ssh.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  for (const char* set_by_launcher : {"PMIX_RANK", "PMI_RANK", "SLURM_STEP_ID"}) {
    if (std::getenv(set_by_launcher) != nullptr) return;
  }
  // All such processes would share one session directory, and one that ends could remove it under
  // one that starts.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  // It needs no network, and the search for one can take 0.2 s.
  setenv("OMPI_MCA_pml", "ob1", 0);
}

}  // namespace footpoint
