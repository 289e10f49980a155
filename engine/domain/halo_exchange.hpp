#pragma once

#include <functional>

#include "domain/domain.hpp"

namespace footpoint {

/// Fills every ghost cell of a set of fields, corners included, one axis after another.
class HaloExchange {
 public:
  /// Called for each axis that is not periodic, with the ghost slots of this block's outer faces
  /// (see ghost_index), after they have been given the value at the edge.
  using OuterFaces = std::function<void(int axis, const Box& slots)>;

  HaloExchange(const Domain& domain, int most_fields);

  /// Collective among neighbours.
  void fill(const Fields& fields, const OuterFaces& outer_faces = {}, int first_axis = 0);

  /// If not 0, a kernel may fill the x ghosts itself, by storing this many cells at each end of a
  /// row a second time, one row length away. That is far cheaper than visiting every row again.
  int wrap_depth() const;

  /// The values that a rank sends at once for each field. It holds twice that many on the host.
  static std::int64_t buffer_values(const Decomposition& decomposition, const Layout& layout);

 private:
  bool wraps_itself(int axis) const;
  void fill_outer(const Fields& fields, int axis, const OuterFaces& outer_faces);
  void exchange(const Fields& fields, int axis, int filled, int depth);

  const Domain& domain_;
  Buffer packed_;
  Buffer outgoing_;
  Buffer incoming_;
};

}  // namespace footpoint
