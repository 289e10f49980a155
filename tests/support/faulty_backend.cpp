// A backend that is `portable` with the one fault that the variable FAULT names:
//   fast      moves everything 0.1% too far
//   linear    interpolates linearly, whatever the deck says
//   crash     throws in the third advection, on the node's second rank
//   readback  throws when that rank copies a field to the host
//   version   claims another interface version
#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "backend/backend.hpp"

namespace footpoint::test {
namespace {

bool has_fault(std::string_view name) {
  const char* fault = std::getenv("FAULT");
  return fault != nullptr && fault == name;
}

Plugin& portable() {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  void* module = dlopen((prefix / "lib/footpoint/footpoint_backend_portable.so").c_str(), RTLD_NOW);
  int version = 0;
  return *reinterpret_cast<decltype(&footpoint_plugin)>(dlsym(module, "footpoint_plugin"))(
      &version);
}

class FaultyBackend final : public Backend {
 public:
  FaultyBackend(Precision precision, int rank)
      : real_(portable().create(precision, rank)), rank_(rank) {}

  void* allocate(std::size_t bytes, Memory memory) override {
    return real_->allocate(bytes, memory);
  }
  void release(void* address, Memory memory) noexcept override { real_->release(address, memory); }
  void upload(void* to, const void* from, std::size_t bytes) override {
    real_->upload(to, from, bytes);
  }
  void download(void* to, const void* from, std::size_t bytes) override {
    if (has_fault("readback") && rank_ == 1 && bytes > 1000)
      throw std::runtime_error("the device fell off the bus");
    real_->download(to, from, bytes);
  }
  void allocate_velocity(const Layout& layout, int dimensions) override {
    real_->allocate_velocity(layout, dimensions);
  }

  void finish() override { real_->finish(); }

  void launch(const Kernel& kernel, const Box& box) override {
    Kernel changed = kernel;
    if (auto* advect = std::get_if<Advect>(&changed)) {
      if (has_fault("fast"))
        advect->motion.travel = scaled(advect->motion.travel, {1.001, 1.001, 1.001});
      if (has_fault("hasty"))
        advect->motion.travel = scaled(advect->motion.travel, {1.02, 1.02, 1.02});
      if (has_fault("linear")) advect->scheme.points = 2;
      if (has_fault("crash") && rank_ == 1 && ++advections_ == 3) {
        throw std::runtime_error("the device fell off the bus");
      }
    }
    real_->launch(changed, box);
  }

 private:
  std::unique_ptr<Backend> real_;
  int rank_;
  int advections_ = 0;
};

class FaultyPlugin final : public Plugin {
 public:
  /// It claims the texture backend's looser arithmetic, so it is judged by the same tolerances.
  BackendTraits traits(Precision precision, int dimensions) const override {
    BackendTraits traits = portable().traits(precision, dimensions);
    traits.velocity_level = 1.5 / Dither::levels;
    traits.velocity_weight = 1.0 / 256;
    return traits;
  }

  DeviceInfo device(int rank) override { return portable().device(rank); }

  std::unique_ptr<Backend> create(Precision precision, int rank) override {
    return std::make_unique<FaultyBackend>(precision, rank);
  }
};

}  // namespace
}  // namespace footpoint::test

footpoint::Plugin* footpoint_plugin(int* version) {
  static footpoint::test::FaultyPlugin plugin;
  *version = footpoint::backend_interface_version + (footpoint::test::has_fault("version") ? 1 : 0);
  return &plugin;
}
