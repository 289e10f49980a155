#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>

namespace footpoint {

inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_input = 2;

/// All that the library throws.
class [[gnu::visibility("default")]] Error : public std::runtime_error {
 public:
  Error(int status, const std::string& message, bool on_all_ranks)
      : std::runtime_error(message), status_(status), on_all_ranks_(on_all_ranks) {}

  /// exit_bad_input or exit_failure.
  int status() const { return status_; }
  /// If not, as when one device fails, the other ranks may be waiting for this one.
  bool on_all_ranks() const { return on_all_ranks_; }

 private:
  int status_;
  bool on_all_ranks_;
};

struct Progress {
  std::int64_t step = 0;
  double time = 0;
  double fraction_done = 0;
  double cell_updates_per_second = 0;
  double seconds_left = 0;
};

/// Where messages go. Every rank makes the same calls. This one drops them.
class [[gnu::visibility("default")]] Reporter {
 public:
  virtual ~Reporter() = default;
  virtual void note(const std::string& /*line*/) {}
  virtual void progress(const Progress& /*progress*/) {}
};

/// What a run does with the results that its directory may hold.
enum class Start : std::uint8_t { fresh, resume, overwrite };

struct TracerSummary {
  double mass = 0;  ///< the integral over the domain
  double minimum = 0;
  double maximum = 0;
};

/// What a picture shows of a field.
struct Picture {
  enum class View : std::uint8_t { slice, mean, max };

  std::string field;  ///< the first, if empty
  View view = View::slice;
  int across = 2;            ///< the axis that is looked along
  std::optional<double> at;  ///< the slice's coordinate on that axis; the middle if not set
  std::optional<std::array<double, 2>> range;  ///< of the colours
};

}  // namespace footpoint
