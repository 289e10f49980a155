#include <array>
#include <optional>
#include <vector>

#include "backend/buffer.hpp"
#include "launch.hpp"
#include "stream.hpp"

namespace footpoint::cuda {
namespace {

class TextureBackend final : public Backend {
 public:
  TextureBackend(Precision precision, int ordinal) : single_(precision == Precision::float32) {
    const auto query = [&](cudaDeviceAttr attribute) {
      int value = 0;
      check(cudaDeviceGetAttribute(&value, attribute, ordinal), "query the GPU");
      return value;
    };
    state_.multiprocessors = query(cudaDevAttrMultiProcessorCount);
    state_.shared_bytes = query(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    select(Lane::main);
    partials_ = Buffer::holding<PartialTally>(*this, std::vector<PartialTally>(warp_size));
    state_.partials = partials_.data<PartialTally>();
  }

  void* allocate(std::size_t bytes, Memory memory) override {
    void* address = nullptr;
    if (memory == Memory::staging) {
      check(cudaMallocHost(&address, bytes), "allocate pinned host memory");
    } else {
      check(cudaMalloc(&address, bytes), "allocate device memory");
      check(cudaMemsetAsync(address, 0xFF, bytes, state_.stream), "fill device memory");
    }
    return address;
  }

  void release(void* address, Memory memory) noexcept override {
    cudaDeviceSynchronize();  // any lane may still be using it
    memory == Memory::staging ? cudaFreeHost(address) : cudaFree(address);
  }

  void upload(void* device, const void* host, std::size_t bytes) override {
    start_upload(device, host, bytes);
    finish();
  }

  void start_upload(void* device, const void* host, std::size_t bytes) override {
    check(cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice, state_.stream), "upload");
  }

  void finish() override { lane_->finish(); }

  void download(void* host, const void* device, std::size_t bytes) override {
    check(cudaMemcpyAsync(host, device, bytes, cudaMemcpyDeviceToHost, state_.stream), "download");
    lane_->finish();
  }

  void allocate_velocity(const Layout& layout, int dimensions) override {
    const Texel texel = single_ ? Texel::normalised16x4 : Texel::float64;
    for (int n = 0; n < (single_ ? 1 : dimensions); ++n) {
      state_.textures.arrays[n] = arrays_[n].emplace(layout.padded(), texel).handles();
    }
    state_.textures.halo = layout.halo;
    cells_ = layout.interior().count();
  }

  void launch(const Kernel& kernel, const Box& box) override {
    if (box.count() == 0) return;
    // Each sweep of most of the block starts where the last one ended, which is still in the cache.
    if (2 * box.count() > cells_) state_.backwards = !state_.backwards;
    (single_ ? launch_float32 : launch_float64)(state_, kernel, box);
  }

  void select(Lane lane) override {
    lane_ = &stream_of(lane);
    state_.stream = lane_->handle();
  }

  void follow(Lane leader) override { lane_->follow(stream_of(leader)); }

 private:
  const Stream& stream_of(Lane lane) const { return streams_.at(static_cast<std::size_t>(lane)); }

  bool single_;
  std::int64_t cells_ = 0;
  LaunchState state_;
  std::array<std::optional<TextureArray>, 3> arrays_;
  std::array<Stream, 3> streams_{Stream(), Stream(true), Stream()};  ///< in the order of Lane
  const Stream* lane_ = nullptr;
  Buffer partials_;
};

/// CUDA numbers only the devices that the scheduler left visible, so a bound rank gets its own.
int select_device(int rank_on_node) {
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a GPU");
  const int ordinal = rank_on_node % count;
  check(cudaSetDevice(ordinal), "open the GPU");
  return ordinal;
}

class TexturePlugin final : public Plugin {
 public:
  BackendTraits traits(Precision precision, int dimensions) const override {
    constexpr int longest_side = 16384;
    if (precision == Precision::float64) return {dimensions * 8, longest_side, 0, 0};
    // Dithering errs by up to one level, and the filter's output by half a level more.
    // The position is rounded to 1/256 cell, and so is each product of weights.
    return {8, longest_side, 1.5 / Dither::levels, 1.0 / 256};
  }

  DeviceInfo device(int rank_on_node) override {
    constexpr int oldest_capability = 75;
    const int ordinal = select_device(rank_on_node);
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, ordinal), "query the GPU");
    const std::string name = properties.name;
    if (properties.major * 10 + properties.minor < oldest_capability) {
      throw std::runtime_error(name + " is older than compute capability 7.5");
    }
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "query the GPU's memory");
    return {name + " (device " + std::to_string(ordinal) + ")",
            std::string(properties.uuid.bytes, sizeof(properties.uuid.bytes)), free_bytes};
  }

  std::unique_ptr<Backend> create(Precision precision, int rank_on_node) override {
    return std::make_unique<TextureBackend>(precision, select_device(rank_on_node));
  }
};

}  // namespace
}  // namespace footpoint::cuda

footpoint::Plugin* footpoint_plugin(int* version) {
  static footpoint::cuda::TexturePlugin plugin;
  *version = footpoint::backend_interface_version;
  return &plugin;
}
