#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "backend/backend.hpp"

namespace footpoint {

inline constexpr const char* gpu_backend = "cuda_texture";
inline constexpr const char* reference_backend = "portable";

/// Finds the modules `footpoint_backend_<name>.so` and loads each when it is first asked for.
/// It looks in the absolute directories of FOOTPOINT_BACKEND_PATH, then in `bundled`.
class PluginLoader {
 public:
  explicit PluginLoader(const std::filesystem::path& bundled);

  std::vector<std::string> names() const;
  bool has(const std::string& name) const { return modules_.contains(name); }

  /// Throws InputError for an unknown name and RunError for a module that cannot be used.
  Plugin& load(const std::string& name);

 private:
  struct Module {
    std::filesystem::path file;
    Plugin* plugin = nullptr;
  };

  void scan(const std::filesystem::path& directory);

  std::map<std::string, Module> modules_;
};

}  // namespace footpoint
