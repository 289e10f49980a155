#pragma once

#include "backend/loader.hpp"
#include "simulation/problem.hpp"

namespace footpoint {

/// A backend that every rank can run.
struct BackendChoice {
  std::string name;
  Plugin* plugin = nullptr;
  DeviceInfo device;
  std::string remark;  ///< why `auto` passed over the GPU

  std::string describe(Precision precision) const;
};

/// `origin` says where the name was given.
Plugin& load_plugin(PluginLoader& loader, const std::string& name, const std::string& origin);

/// Collective.
BackendChoice choose_backend(PluginLoader& loader, const Communicator& ranks,
                             const std::string& name, const std::string& origin,
                             std::optional<int> device = {});

/// In bytes, on one rank.
struct MemoryNeed {
  double device = 0;
  double host = 0;
};

/// For `deck`, which may differ from the problem's own in its tracers and precision.
MemoryNeed memory_needed(const Problem& problem, const Deck& deck, const Plugin& plugin);

/// One simulation that is about to be allocated.
struct Tenant {
  const Deck& deck;
  const BackendChoice& backend;
};

/// Collective. Refuses simulations that together exceed a device, a node or a backend's limits.
void require_room(const Problem& problem, const std::vector<Tenant>& tenants);

}  // namespace footpoint
