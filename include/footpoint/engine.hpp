#pragma once

#include <mpi.h>

#include <memory>
#include <type_traits>
#include <vector>

#include "footpoint/types.hpp"

namespace footpoint {

enum class Place : std::uint8_t { host, device };

/// A rank's cells of one field, in the caller's memory.
template <class Void>
struct Array {
  using Strides = std::array<std::int64_t, 3>;

  /// `first` is the block's first cell, and `strides` count values from a cell to its neighbours
  /// along x, y and z. With none, the array is dense and x varies fastest.
  template <class Real>
  Array(Real* first, Place place = Place::host, const Strides& strides = {})
      : first(first), is_double(sizeof(Real) == sizeof(double)), place(place), strides(strides) {
    static_assert(std::is_same_v<const Real, const float> ||
                  std::is_same_v<const Real, const double>);
  }

  Void* first;
  bool is_double;
  Place place;
  Strides strides;
};

using Input = Array<const void>;
using Output = Array<void>;

/// The cells that one rank owns, by global index. In 2D the last entries are ignored.
struct Share {
  std::array<int, 3> first{};
  std::array<int, 3> cells{};
};

struct Setup {
  std::string deck;            ///< TOML text with [grid] and [tracers], and no velocity
  std::optional<Share> share;  ///< on all ranks or on none; if not set, the engine splits the grid
  std::optional<int>
      device;  ///< the GPU to use; if not set, ranks take those of their node in turn
};

/// Carries tracers with a velocity that the caller computes. Every method that is not const is
/// collective. After an Error of bad input nothing has changed; after any other, the engine is
/// spent.
class [[gnu::visibility("default")]] Engine {
 public:
  Engine(MPI_Comm ranks, const Setup& setup);
  Engine(Engine&& other) noexcept;
  Engine& operator=(Engine&& other) noexcept;
  ~Engine();

  /// Advances by `dt`, with the velocity of the middle of the step at cell centres, one array for
  /// each axis. `fastest` may bound the size of each component on this rank; else it is measured.
  /// The arrays must be complete when it is called, and are free again when it returns.
  void step(double dt, const std::vector<Input>& velocity,
            const std::optional<std::array<double, 3>>& fastest = {});

  /// Solid cells read as 0.
  void read(const std::string& tracer, const Output& values);
  /// Replaces a tracer, and starts its range and its mass afresh.
  void write(const std::string& tracer, const Input& values);
  TracerSummary summary(const std::string& tracer);

  Share share() const;
  int dimensions() const;
  double time() const;
  /// The backend, its device and the precision.
  std::string backend() const;
  /// Whether arrays may be in device memory.
  bool has_device() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace footpoint
