#pragma once

#include "domain/halo_exchange.hpp"

namespace footpoint {

/// Owns the mask of solid cells, if the deck has any.
class Obstacles {
 public:
  Obstacles(const Domain& domain, bool present)
      : domain_(domain), storage_(domain, present ? 1 : 0) {}

  /// The field whose cells above 0 become solid in `mark`.
  const Fields& field() const { return storage_.fields(); }
  Solids solids() const { return {storage_.fields()}; }

  /// Fills that field from a test of the global cell.
  template <class IsSolid>
  void set(const IsSolid& is_solid, const Fields& scratch) const {
    const HostField host = domain_.host_field();
    const Box box = domain_.block.global_box();
    host.visit([&](auto values) {
      for (std::int64_t n = 0; n < box.count();) {
        for (Index3 cell = box.cell_numbered(n); cell[0] < box.upper[0]; ++cell[0])
          values[n++] = is_solid(cell) ? 1 : 0;
      }
    });
    domain_.upload(host, scratch, field());
  }

  /// Collective.
  void mark(HaloExchange& halo, const Fields& scratch) const {
    // The passes go back and forth, and start so that the last one ends in the mask.
    Fields from = field();
    Fields to = scratch.slice(0);
    domain_.backend.launch(MarkSolids{from, domain_.grid().dimensions == 3 ? to : from},
                           domain_.layout.interior());
    if (domain_.grid().dimensions == 3) std::swap(from, to);
    for (int axis = 0; axis < domain_.grid().dimensions; ++axis, std::swap(from, to)) {
      halo.fill(from);
      domain_.backend.launch(MarkSolids{from, to, axis}, domain_.layout.interior());
    }
    halo.fill(field());
  }

 private:
  const Domain& domain_;
  FieldStorage storage_;
};

}  // namespace footpoint
