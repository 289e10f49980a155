#include <sys/mman.h>

#include <Kokkos_Core.hpp>
#include <cstdlib>
#include <stdexcept>

#include "backend/buffer.hpp"
#include "kernels.hpp"

namespace footpoint::portable {
namespace {

template <class Where, class Byte = unsigned char>
using Bytes = Kokkos::View<Byte*, Where, Kokkos::MemoryUnmanaged>;

template <class To, class From>
void copy_bytes(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(
      Bytes<To>(static_cast<unsigned char*>(to), bytes),
      Bytes<From, const unsigned char>(static_cast<const unsigned char*>(from), bytes));
}

/// A stencil spans many small pages. This is only advice, so it may fail.
void ask_for_huge_pages(void* address, std::size_t bytes) {
  constexpr std::size_t huge_page = 1 << 21;
  if (std::align(huge_page, huge_page, address, bytes) != nullptr)
    madvise(address, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

void require_processor() {
#ifdef __x86_64__
  const int widest = __builtin_cpu_supports("avx512dq") ? 64
                     : __builtin_cpu_supports("avx2")   ? 32
                                                        : 16;
  if (kernel_register_bytes > widest) {
    throw std::runtime_error(
        "it was built for a newer processor; build it on this node, or set FOOTPOINT_CPU for it");
  }
#endif
}

template <class Real>
class KokkosBackend final : public Backend {
 public:
  void* allocate(std::size_t bytes, Memory memory) override {
    if (memory == Memory::staging) return Kokkos::kokkos_malloc<Kokkos::HostSpace>(bytes);
    void* address = Kokkos::kokkos_malloc<Space>(bytes);
    if (runs_on_host) ask_for_huge_pages(address, bytes);
    Kokkos::deep_copy(Bytes<Space>(static_cast<unsigned char*>(address), bytes), 0xFF);
    return address;
  }

  void release(void* address, Memory memory) noexcept override {
    Kokkos::fence();
    if (memory == Memory::staging) {
      Kokkos::kokkos_free<Kokkos::HostSpace>(address);
    } else {
      Kokkos::kokkos_free<Space>(address);
    }
  }

  void upload(void* device, const void* host, std::size_t bytes) override {
    copy_bytes<Space, Kokkos::HostSpace>(device, host, bytes);
  }

  void download(void* host, const void* device, std::size_t bytes) override {
    copy_bytes<Kokkos::HostSpace, Space>(host, device, bytes);
  }

  void allocate_velocity(const Layout& layout, int dimensions) override {
    velocity_ = Buffer(*this, dimensions * layout.size * sizeof(Real));
    device_.velocity = {velocity_.data(), layout, 0, dimensions};
  }

  void launch(const Kernel& kernel, const Box& box) override {
    if (box.count() == 0) return;
    launch_on(device_, kernel, box);
  }

  void finish() override { Kokkos::fence(); }
  bool is_on_host() const override { return runs_on_host; }

 private:
  Buffer velocity_;
  ArrayDevice<Real> device_;
};

class KokkosPlugin final : public Plugin {
 public:
  BackendTraits traits(Precision precision, int dimensions) const override {
    return {.velocity_bytes_per_cell = dimensions * static_cast<int>(bytes_per_value(precision))};
  }

  DeviceInfo device(int rank_on_node) override {
    start();
    const std::string description = "Kokkos " + std::to_string(KOKKOS_VERSION / 10000) + "." +
                                    std::to_string(KOKKOS_VERSION / 100 % 100) + " " +
                                    Execution::name() + ", concurrency " +
                                    std::to_string(Execution().concurrency());
    if (runs_on_host) return {description, "", 0};
    // Kokkos cannot tell what an accelerator has free; there the allocation itself is the check.
    return {description, "kokkos " + std::to_string(rank_on_node), largest<std::size_t>};
  }

  std::unique_ptr<Backend> create(Precision precision, int /*rank_on_node*/) override {
    start();
    if (precision == Precision::float32) return std::make_unique<KokkosBackend<float>>();
    return std::make_unique<KokkosBackend<double>>();
  }

 private:
  /// Kokkos picks its device from the launcher's rank variables. It can start only once, so it
  /// lasts until the process ends.
  static void start() {
    require_processor();
    if (Kokkos::is_initialized()) return;
    Kokkos::initialize();
    std::atexit([] {
      if (Kokkos::is_initialized()) Kokkos::finalize();
    });
  }
};

}  // namespace
}  // namespace footpoint::portable

footpoint::Plugin* footpoint_plugin(int* version) {
  static footpoint::portable::KokkosPlugin plugin;
  *version = footpoint::backend_interface_version;
  return &plugin;
}
