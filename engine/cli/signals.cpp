#include "cli/signals.hpp"

#include <csignal>
#include <initializer_list>

namespace footpoint {
namespace {

std::atomic<int> caught;

}  // namespace

const std::atomic<int>& catch_stop_signals() {
  for (const int signal : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = [](int number) { caught = number; };
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
  // A limit on file size then fails the write, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
  return caught;
}

}  // namespace footpoint
