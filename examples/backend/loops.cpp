// The least that a backend needs: memory, a place for the velocity, and a loop over cells.
#include <cstring>

#include "backend/buffer.hpp"
#include "numerics/array_velocity.hpp"

namespace {

using namespace footpoint;

template <class Real>
struct Device : ArrayVelocity<Real> {
  void atomic_min(std::uint64_t* address, std::uint64_t value) const {
    *address = lesser(*address, value);
  }
};

template <class Real>
class Loops final : public Backend {
 public:
  void* allocate(std::size_t bytes, Memory /*memory*/) override {
    return std::memset(::operator new(bytes), 0xFF, bytes);
  }
  void release(void* address, Memory /*memory*/) noexcept override { ::operator delete(address); }
  void upload(void* device, const void* host, std::size_t bytes) override {
    std::memcpy(device, host, bytes);
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    std::memcpy(host, device, bytes);
  }
  void finish() override {}
  bool is_on_host() const override { return true; }

  void allocate_velocity(const Layout& layout, int dimensions) override {
    velocity_ = Buffer(*this, dimensions * layout.size * sizeof(Real));
    device_.velocity = {velocity_.data(), layout, 0, dimensions};
  }

  void launch(const Kernel& kernel, const Box& box) override {
    visit_kernel(kernel, [&]<class K>(const K& functor) {
      if constexpr (ReductionKernel<K>) {
        sweep(functor, box, *functor.result = {});
      } else {
        sweep(functor, box);
      }
    });
  }

 private:
  template <class K, class... Total>
  void sweep(const K& functor, const Box& box, Total&... total) const {
    for (std::int64_t n = 0; n < box.count(); ++n)
      run_on(device_, functor, box.cell_numbered(n), total...);
  }

  Buffer velocity_;
  Device<Real> device_;
};

class LoopsPlugin final : public Plugin {
 public:
  BackendTraits traits(Precision precision, int dimensions) const override {
    return {.velocity_bytes_per_cell = dimensions * static_cast<int>(bytes_per_value(precision))};
  }

  DeviceInfo device(int /*rank_on_node*/) override { return {"one processor core"}; }

  std::unique_ptr<Backend> create(Precision precision, int /*rank_on_node*/) override {
    if (precision == Precision::float32) return std::make_unique<Loops<float>>();
    return std::make_unique<Loops<double>>();
  }
};

}  // namespace

footpoint::Plugin* footpoint_plugin(int* version) {
  static LoopsPlugin plugin;
  *version = footpoint::backend_interface_version;
  return &plugin;
}
