#pragma once

#include <atomic>

namespace footpoint {

/// Makes SIGUSR1, SIGTERM and SIGINT set the result to their number. A second SIGINT kills.
const std::atomic<int>& catch_stop_signals();

}  // namespace footpoint
