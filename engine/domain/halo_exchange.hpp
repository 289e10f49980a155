#pragma once

#include <functional>

#include "domain/domain.hpp"

namespace footpoint {

/// Fills the ghost cells of a set of fields, corners included, one axis after another.
class HaloExchange {
 public:
  struct Request {
    Index3 depth;
    int first_axis = 0;  ///< the ghosts of earlier ones are already filled
    /// Called for each axis that is not periodic, with the ghost slots of this block's outer faces
    /// (see ghost_index), after they have been given the value at the edge.
    std::function<void(int axis, const Box& slots)> outer_faces;
    /// Called for boxes that together make up the block, each once the ghosts within `depth` of it
    /// are filled. So the inside is worked on while messages travel. It must not change the fields.
    std::function<void(const Box& cells)> work;
    bool keeps_outer = false;  ///< ghosts beyond faces that are not periodic stay as they are
  };

  HaloExchange(const Domain& domain, int most_fields);

  /// Collective among neighbours.
  void fill(const Fields& fields, const Request& request);
  void fill(const Fields& fields) { fill(fields, {domain_.layout.halo}); }

  /// The nearest layer of ghosts.
  Request one_deep() const { return {{1, 1, domain_.grid().dimensions - 2}}; }

  /// If not 0, a kernel may fill the x ghosts itself, by storing this many cells at each end of a
  /// row a second time, one row length away. That is far cheaper than visiting every row again.
  int wrap_depth() const;

  /// The values that a rank sends at once for each field. It holds three times that many in all.
  static std::int64_t buffer_values(const Decomposition& decomposition, const Layout& layout);

 private:
  bool wraps_itself(int axis) const;
  Box inside(const Index3& depth, int first_sent_axis) const;
  void fill_axes(const Fields& fields, const Request& request, int from, int to,
                 std::function<void()>& meanwhile);
  void fill_outer(const Fields& fields, int axis, const Request& request);
  void exchange(const Fields& fields, const Box& section, int axis, int filled, int depth,
                std::function<void()>& meanwhile);

  const Domain& domain_;
  bool direct_;  ///< MPI reads and writes device memory
  Buffer packed_;
  Buffer outgoing_;  ///< only if it does not
  Buffer incoming_;
};

}  // namespace footpoint
