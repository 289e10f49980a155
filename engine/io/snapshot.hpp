#pragma once

#include <filesystem>
#include <functional>

#include "deck/deck.hpp"
#include "domain/communicator.hpp"
#include "domain/host_field.hpp"

namespace footpoint {

inline constexpr const char* snapshot_format = "footpoint snapshot";

/// Gives this rank's cells of a field, by its number. They stay valid until the next call.
using TracerReader = std::function<const HostField&(int tracer)>;

struct SnapshotTime {
  std::int64_t step;
  double time;
};

/// The fields of a snapshot: the tracers, then the Lyapunov exponents.
std::vector<std::string> snapshot_variables(const Deck& deck);

/// Collective. Writes an HDF5 file that is also a netCDF-4 file.
void write_snapshot(const Communicator& ranks, const std::filesystem::path& path, const Deck& deck,
                    const Block& block, const SnapshotTime& when, const TracerReader& tracer);

/// The XDMF index of snapshots 0, 1, ... at these times.
std::string series_index(const Deck& deck, const std::vector<double>& times);

}  // namespace footpoint
