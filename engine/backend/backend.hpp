#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "numerics/kernel.hpp"

namespace footpoint {

enum class Precision : std::uint8_t { float32, float64 };

constexpr std::size_t bytes_per_value(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

constexpr const char* name_of(Precision precision) {
  return precision == Precision::float32 ? "float32" : "float64";
}

enum class Memory : std::uint8_t {
  device,
  staging  ///< host memory that the device copies to and from at full speed
};

/// Work in one lane runs in order. A backend may run different lanes side by side.
enum class Lane : std::uint8_t {
  main,
  halo,  ///< goes first where lanes compete
  transfer
};

/// One device, in one precision: memory, a launcher, and the velocity that kernels sample.
/// Launches run in order and may return early. Failures are thrown as std::exception.
///
/// Kernels receive the backend's own `Device` object, which provides
///   Real, StoredVelocity         the type of a field's values, and of a cell's stored velocity
///   encode_velocity(v, dither)   one component of a StoredVelocity, from |v| <= velocity_unit
///   store_velocity<D>(cell, v)
///   velocity_at<D>(cell)
///   velocity_near<D>(cell, offset)   interpolated linearly along the first D axes
///   velocity_along<D>(cell, along, offset)   likewise per lane; only if Real is a pack
///   atomic_min(address, value)
class Backend {
 public:
  virtual ~Backend() = default;

  /// Device memory starts with every bit set, so a value that nothing wrote reads as NaN.
  virtual void* allocate(std::size_t bytes, Memory memory) = 0;
  virtual void release(void* address, Memory memory) noexcept = 0;

  /// Both wait for earlier launches, and return when the host's buffer may be used again.
  virtual void upload(void* device, const void* host, std::size_t bytes) = 0;
  virtual void download(void* host, const void* device, std::size_t bytes) = 0;

  /// Makes room for the velocity of every cell and ghost cell.
  virtual void allocate_velocity(const Layout& layout, int dimensions) = 0;

  virtual void launch(const Kernel& kernel, const Box& box) = 0;

  // The defaults that follow suit a backend that has one queue.

  /// Sends later launches and copies to this lane. They wait for no work of another.
  virtual void select(Lane /*lane*/) {}
  /// Makes later work in the selected lane wait for what `leader` has been given so far.
  virtual void follow(Lane /*leader*/) {}
  /// Like `upload`, but `staging` is in use until `finish` is called in the same lane.
  virtual void start_upload(void* device, const void* staging, std::size_t bytes) {
    upload(device, staging, bytes);
  }
  /// Waits for all work in the selected lane.
  virtual void finish() = 0;

  /// Whether device memory is plain host memory, and a launch is over when it returns.
  virtual bool is_on_host() const { return false; }
};

/// Selects a lane for as long as it lives, and then the main lane again.
class OnLane {
 public:
  OnLane(Backend& backend, Lane lane) : backend_(backend) { backend.select(lane); }
  ~OnLane() { backend_.select(Lane::main); }
  OnLane(const OnLane&) = delete;
  OnLane& operator=(const OnLane&) = delete;

  Backend* operator->() const { return &backend_; }

 private:
  Backend& backend_;
};

/// What is known of a backend without a device.
struct BackendTraits {
  int velocity_bytes_per_cell = 0;
  int longest_side = largest<int>;  ///< of a block, ghost cells included
  double velocity_level = 0;        ///< see Arithmetic
  double velocity_weight = 0;
};

struct DeviceInfo {
  std::string description;
  std::string identity;  ///< equal for ranks that share the device; empty for host memory
  std::size_t free_bytes = 0;
};

/// A loaded backend module. It lives until the process ends.
class Plugin {
 public:
  virtual ~Plugin() = default;

  virtual BackendTraits traits(Precision precision, int dimensions) const = 0;

  /// The device that this rank would use. Throws, with the reason, if there is none.
  virtual DeviceInfo device(int rank_on_node) = 0;

  virtual std::unique_ptr<Backend> create(Precision precision, int rank_on_node) = 0;
};

/// Raise this with any change to this file or to the members of a kernel.
inline constexpr int backend_interface_version = 8;

}  // namespace footpoint

/// A module's one export. It stores the interface version that it was built for, and returns its
/// plugin, which the caller touches only if that version is its own.
extern "C" [[gnu::visibility("default")]] footpoint::Plugin* footpoint_plugin(int* version);
