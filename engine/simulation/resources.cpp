#include "simulation/resources.hpp"

#include <format>
#include <fstream>

#include "domain/halo_exchange.hpp"
#include "io/background_writer.hpp"
#include "simulation/flow_map.hpp"
#include "simulation/simulation.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "transport/transport.hpp"
#include "velocity/device_records.hpp"

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace footpoint {
namespace {

/// The number after `label` in a file of the kernel's; infinite if there is none.
double kernel_figure(const std::filesystem::path& file, const std::string& label = "") {
  std::ifstream lines(file);
  for (std::string word; !label.empty() && lines >> word && word != label;) {
  }
  double figure = 0;
  return lines >> figure ? figure : HUGE_VAL;
}

/// What the node has free, or the scheduler's limit on this job if that is less.
double available_host_bytes() {
  double bytes = 1024 * kernel_figure("/proc/meminfo", "MemAvailable:");
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
      bytes = std::min(bytes, kernel_figure("/sys/fs/cgroup" / group / "memory.max"));
      if (group.empty()) break;
    }
  }
  return bytes;
}

bool mpi_takes_cuda_memory() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || defined(MPIX_GPU_SUPPORT_CUDA)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

void require_fit(const Problem& problem, double needed, double available,
                 const std::string& where) {
  problem.ranks().together([&] {
    if (needed <= available) return;
    const Grid& grid = problem.deck().grid;
    throw InputError(
        "the {} grid needs {} of memory on {}, which has {} free; use fewer cells or more {}",
        describe_shape(grid.cells, grid.dimensions), describe_bytes(needed), where,
        describe_bytes(available), where == "this node" ? "nodes" : "GPUs");
  });
}

}  // namespace

std::string BackendChoice::describe(Precision precision) const {
  return std::format("{} on {}, {}{}", name, device.description, name_of(precision), remark);
}

Plugin& load_plugin(PluginLoader& loader, const std::string& name, const std::string& origin) {
  return at_origin(origin, [&]() -> Plugin& { return loader.load(name); });
}

BackendChoice choose_backend(PluginLoader& loader, const Communicator& ranks,
                             const std::string& name, const std::string& origin,
                             std::optional<int> device) {
  if (name == "auto") {
    try {
      return choose_backend(loader, ranks, gpu_backend, origin, device);
    } catch (const SharedError& error) {
      BackendChoice choice = choose_backend(loader, ranks, reference_backend, origin);
      choice.remark = std::format(" ({})", error.what());
      return choice;
    }
  }
  return ranks.together([&] {
    Plugin& plugin = load_plugin(loader, name, origin);
    try {
      return BackendChoice{name, &plugin, plugin.device(device.value_or(ranks.rank_on_node())), ""};
    } catch (const std::exception& error) {
      throw RunError("{} cannot run: {}", name, error.what());
    }
  });
}

MemoryNeed memory_needed(const Problem& problem, const Deck& deck, const Plugin& plugin) {
  const Layout& layout = problem.layout();
  const auto value = static_cast<double>(bytes_per_value(deck.run.precision));

  const auto halo_of = [&](const Partition& part, double fields) {
    return value * fields *
           static_cast<double>(HaloExchange::buffer_values(part.decomposition, part.layout));
  };
  const Partition& coarse = problem.velocity_partition();
  const int stored = problem.velocity().stored_components();
  const double halo =
      halo_of(problem.partition(), fields_sent_together(deck)) + halo_of(coarse, stored);
  const double per_cell =
      value * (Transport::field_count(deck) + (deck.has_solids() ? 1 : 0) +
               (deck.has_density() ? 1 : 0) + (deck.is_hosted ? deck.grid.dimensions : 0));
  const double per_velocity_cell =
      value * (DeviceRecords::field_count(problem.velocity()) +
               (deck.has_land && deck.refinement().any() ? 1 : 0)) +
      plugin.traits(deck.run.precision, deck.grid.dimensions).velocity_bytes_per_cell;
  const auto velocity_cells = static_cast<double>(coarse.layout.size);
  MemoryNeed need{
      per_cell * static_cast<double>(layout.size) + per_velocity_cell * velocity_cells + halo,
      value * (static_cast<double>(layout.interior().count()) *
                   (1 + (deck.is_hosted
                             ? 0
                             : BackgroundWriter::buffers_for(deck, problem.partition()))) +
               stored * velocity_cells) +
          2 * halo};
  if (deck.flow)
    need.device += value * static_cast<double>(
                               Flow::values_needed(problem.partition(), problem.ranks(), deck));
  if (!deck.output.lyapunov_exponents.empty()) {
    // A flow map is a simulation of its own.
    const MemoryNeed map = memory_needed(problem, flow_map_deck(deck, 0, 1), plugin);
    need = {need.device + map.device, need.host + value * stored * velocity_cells};
  }
  return need;
}

void require_room(const Problem& problem, const std::vector<Tenant>& tenants) {
  const Communicator& ranks = problem.ranks();
  double host = 0;
  std::map<std::string, double> on_device;
  for (const Tenant& tenant : tenants) {
    const BackendChoice& backend = tenant.backend;
    const MemoryNeed need = memory_needed(problem, tenant.deck, *backend.plugin);
    const DeviceInfo& device = backend.device;
    host += need.host;
    if (device.identity.empty()) {
      host += need.device;
    } else {
      require_fit(problem,
                  on_device[device.identity] += ranks.sum_on_node(need.device, device.identity),
                  static_cast<double>(device.free_bytes), device.description);
    }
    ranks.together([&] {
      const Deck& deck = tenant.deck;
      if (deck.run.gpu_aware_mpi && !device.identity.empty() && !mpi_takes_cuda_memory()) {
        throw InputError("{}: this MPI library does not report support for CUDA",
                         deck.origin("run.gpu_aware_mpi"));
      }
      const int limit =
          backend.plugin->traits(deck.run.precision, deck.grid.dimensions).longest_side;
      for (int axis = 0; axis < 3; ++axis) {
        const int side = problem.velocity_partition().layout.padded().extent(axis);
        if (side <= limit) continue;
        throw InputError(
            "{} holds at most {} cells along an axis on each rank, ghost cells "
            "included, and {} has {}; use more ranks",
            backend.name, limit, axis_names[axis], side);
      }
    });
  }
  require_fit(problem, ranks.sum_on_node(host, ""), available_host_bytes(), "this node");
}

}  // namespace footpoint
