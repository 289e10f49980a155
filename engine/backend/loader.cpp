#include "backend/loader.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <sstream>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {

namespace fs = std::filesystem;

PluginLoader::PluginLoader(const fs::path& bundled) {
  const char* variable = std::getenv("FOOTPOINT_BACKEND_PATH");
  std::istringstream directories(variable == nullptr ? "" : variable);
  for (std::string directory; std::getline(directories, directory, ':');) {
    // An empty or relative entry would load code from wherever the user happens to be.
    if (fs::path(directory).is_absolute()) scan(directory);
  }
  scan(bundled);
}

void PluginLoader::scan(const fs::path& directory) {
  constexpr std::string_view prefix = "footpoint_backend_";
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(directory, missing)) {
    const std::string stem = entry.path().stem();
    if (entry.path().extension() == ".so" && stem.starts_with(prefix)) {
      modules_.emplace(stem.substr(prefix.size()), Module{entry.path()});
    }
  }
}

std::vector<std::string> PluginLoader::names() const {
  return std::views::keys(modules_) | std::ranges::to<std::vector>();
}

Plugin& PluginLoader::load(const std::string& name) {
  if (!has(name)) {
    if (name == gpu_backend) throw RunError("this build has no {}: nvcc was not found", name);
    throw InputError("no backend '{}'; {}", name, suggestion(name, names()));
  }
  Module& module = modules_.at(name);
  if (module.plugin != nullptr) return *module.plugin;

  // Modules stay mapped: their runtimes have exit handlers and threads that outlive any dlclose.
  void* library = dlopen(module.file.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, "footpoint_plugin");
  if (entry == nullptr) throw RunError("{}", dlerror());
  int version = 0;
  Plugin* plugin = reinterpret_cast<decltype(&footpoint_plugin)>(entry)(&version);
  if (version != backend_interface_version) {
    throw RunError("{} was built for backend interface {}, and this program has {}; rebuild it",
                   module.file.string(), version, backend_interface_version);
  }
  module.plugin = plugin;
  return *plugin;
}

}  // namespace footpoint
