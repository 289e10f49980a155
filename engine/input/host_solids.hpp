#pragma once

#include "deck/deck.hpp"
#include "domain/host_field.hpp"

namespace footpoint {

/// A yes or no for each cell of a box, which takes no memory until one is set.
class CellMarks {
 public:
  explicit CellMarks(const Box& box = {}) : box_(box) {}

  bool any() const { return !marks_.empty(); }
  bool operator[](const Index3& cell) const { return any() && marks_[box_.number_of(cell)]; }
  void set(const Index3& cell) {
    if (!any()) marks_.resize(box_.count());
    marks_[box_.number_of(cell)] = true;
  }

 private:
  Box box_;
  std::vector<bool> marks_;
};

/// Tells on the host which cells of one rank are solid, by their global indices.
class HostSolids {
 public:
  /// Reads the deck's mask, if that is in a file.
  HostSolids(const Deck& deck, const Block& block);

  bool contain(const Index3& cell) const {
    return land[deck_.refinement().parent(cell)] || stated(cell);
  }
  /// Of a cell of the velocity. Obstacles on a finer grid leave it as it is.
  bool stop_velocity(const Index3& cell) const {
    return land[cell] || (!deck_.refinement().any() && stated(cell));
  }

  CellMarks land;  ///< cells of the velocity

 private:
  bool stated(const Index3& cell) const;

  const Deck& deck_;
  CellMarks stored_;
};

/// Reads this rank's cells of a field into `host`, if given, with 0 for a missing value. Throws
/// InputError if that is not in a solid.
void read_block(const Deck& deck, const FileVariable& source, const Block& block,
                const HostSolids& solids, const HostField* host);

}  // namespace footpoint
