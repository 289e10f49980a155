#pragma once

#include <ucontext.h>

#include <deque>
#include <functional>
#include <memory>

namespace simulated_gpu {

/// The threads of a block that has barriers. Each runs in turn, as far as its next barrier.
class Fibres {
 public:
  /// `select(n)` is called each time before thread n goes on.
  static void run(unsigned count, const std::function<void(unsigned)>& select,
                  const std::function<void()>& thread) {
    body = &thread;
    if (fibres.size() < count) fibres.resize(count);
    for (unsigned n = 0; n < count; ++n) start(fibres[n]);
    for (running = count; running > 0;) {
      for (unsigned n = count; n-- > 0;) {
        current = &fibres[n];
        select(n);
        if (!current->has_ended) swapcontext(&scheduler, &current->context);
      }
    }
  }

  static void wait() { swapcontext(&current->context, &scheduler); }

 private:
  static constexpr std::size_t stack_bytes = 1 << 18;

  struct Fibre {
    ucontext_t context{};
    std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
    bool has_ended = false;
  };

  static void start(Fibre& fibre) {
    fibre.has_ended = false;
    getcontext(&fibre.context);
    fibre.context.uc_stack = {.ss_sp = fibre.stack.get(), .ss_size = stack_bytes};
    fibre.context.uc_link = &scheduler;
    const auto entry = [] {
      (*body)();
      current->has_ended = true;
      --running;
    };
    makecontext(&fibre.context, entry, 0);
  }

  static inline std::deque<Fibre> fibres;
  static inline Fibre* current = nullptr;
  static inline ucontext_t scheduler;
  static inline const std::function<void()>* body = nullptr;
  static inline unsigned running = 0;
};

}  // namespace simulated_gpu
