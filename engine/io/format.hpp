#pragma once

#include "io/parallel_file.hpp"

namespace footpoint {

/// A kind of result file, and the newest version of it, which is the one that is written.
struct Format {
  void stamp(const ParallelFile& file) const {
    file.set_attribute(file.root(), "format", std::string(name));
    file.set_attribute(file.root(), "format_version", version);
  }

  bool names(hid_t file) const { return hdf5::text_attribute(file, "format") == name; }

  /// Throws RunError for another kind of file, and InputError for a later version.
  void require_readable(hid_t file, const std::filesystem::path& path) const {
    if (!names(file)) throw RunError("it is not a {}", name);
    const std::int64_t stored = hdf5::integer_attribute(file, "format_version");
    if (stored > version) {
      throw InputError("{} has format version {}, and this release reads up to {}; use a newer one",
                       path.string(), stored, version);
    }
  }

  const char* name;
  std::int64_t version;
};

inline constexpr Format snapshot_format{"footpoint snapshot", 1};
inline constexpr Format checkpoint_format{"footpoint checkpoint", 1};

}  // namespace footpoint
