#pragma once

#include "deck/deck.hpp"
#include "domain/halo_exchange.hpp"

namespace footpoint {

/// Fills the outer faces and the ghost cells of the components of a solved velocity.
class FlowBoundaries {
 public:
  struct Request {
    double time = 0;
    int depth = 0;  ///< 0 for the whole halo

    bool is_carried = false;  ///< it is about to be advected
    /// If it has data, the field has been pushed by this pressure for `duration`.
    Fields pressure;
    double duration = 0;
  };

  FlowBoundaries(const Domain& domain, const FlowSpec& spec, HaloExchange& halo,
                 const Solids& solids);

  /// Collective.
  void fill(const Fields& field, int component, const Request& request) const;

  /// The cells of this block that have no outflow face. The velocity on such a face is not kept, so
  /// only these are seen to be solenoidal.
  Box projected_cells() const;

 private:
  const Domain& domain_;
  const FlowSpec& spec_;
  HaloExchange& halo_;
  Solids solids_;
  Buffer code_[3][2][3];
};

}  // namespace footpoint
