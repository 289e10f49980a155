#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "domain/norms.hpp"

namespace footpoint {

struct FileComparison {
  struct Field {
    std::string name;
    Norms difference;
  };

  std::vector<Field> fields;            ///< those that both files hold
  std::vector<std::string> mismatches;  ///< of time, grid or the set of tracers
};

/// Compares two snapshots or checkpoints on this rank alone, a few planes at a time.
FileComparison compare_files(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace footpoint
