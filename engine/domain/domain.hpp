#pragma once

#include "backend/buffer.hpp"
#include "domain/communicator.hpp"
#include "domain/decomposition.hpp"
#include "domain/device_geometry.hpp"
#include "domain/host_field.hpp"

namespace footpoint {

/// One rank's share of a grid.
struct Partition {
  const Geometry& grid() const { return *geometry; }

  const Geometry* geometry;
  Decomposition decomposition;
  Block block;
  Layout layout;
};

/// That share on one backend: what every part of a simulation works with.
struct Domain : Partition {
  Domain(const Partition& partition, const Communicator& ranks, Backend& backend,
         Precision precision, bool gpu_aware_mpi)
      : Partition(partition),
        ranks(ranks),
        backend(backend),
        precision(precision),
        gpu_aware_mpi(gpu_aware_mpi),
        tables(backend, grid(), layout.halo),
        metrics(tables.metrics(block.first)) {}

  const Communicator& ranks;
  Backend& backend;
  Precision precision;
  bool gpu_aware_mpi;
  DeviceGeometry tables;
  Metrics metrics;

  HostField host_field() const {
    return {precision, static_cast<std::size_t>(layout.interior().count())};
  }

  /// Copy the cells of one field, through a `scratch` field whose values are lost.
  void download(const Fields& field, const Fields& scratch, const HostField& host,
                const Solids& blanked) const {
    backend.launch(CopyBox{Packing::pack, field, layout.interior(), start_of(scratch), blanked},
                   layout.interior());
    backend.download(host.data(), start_of(scratch), host.bytes());
  }

  void upload(const HostField& host, const Fields& scratch, const Fields& field) const {
    backend.upload(start_of(scratch), host.data(), host.bytes());
    backend.launch(CopyBox{Packing::unpack, field, layout.interior(), start_of(scratch)},
                   layout.interior());
  }

  /// Sets fields to a value, in their ghost cells too.
  void clear(const Fields& fields, double value = 0) const {
    for (int n = 0; n < fields.count; ++n)
      backend.launch(Combine{.to = fields.slice(n), .constant = value}, fields.layout.padded());
  }

  /// The first element of a field, which is not its first cell.
  void* start_of(const Fields& field) const {
    return static_cast<char*>(field.data) + field.first * layout.size * bytes_per_value(precision);
  }
};

/// Owns a set of fields.
class FieldStorage {
 public:
  FieldStorage(const Domain& domain, int count)
      : buffer_(domain.backend, count * domain.layout.size * bytes_per_value(domain.precision)),
        fields_{buffer_.data(), domain.layout, 0, count} {}

  const Fields& fields() const { return fields_; }

 private:
  Buffer buffer_;
  Fields fields_;
};

}  // namespace footpoint
