#pragma once

#include <functional>

#include "deck/deck.hpp"
#include "domain/host_field.hpp"
#include "io/netcdf_file.hpp"

namespace footpoint {

using CellTest = std::function<bool(const Index3&)>;
using CellUse = std::function<void(const Index3&, double)>;

/// A variable in a file, matched to the grid. Failures are thrown as InputError, at the deck's
/// line.
class InputField {
 public:
  InputField(FileVariable source, const Grid& grid);

  /// Calls `use(cell, value)` for each cell of a box of the grid, holding a few planes at a time.
  /// A missing value is an error, or NaN where `may_be_missing`.
  void read(const Box& box, const CellTest& may_be_missing, const CellUse& use) const;

 private:
  void match_dimensions();
  void check_coordinates(int axis, const Dimension& dimension);
  void read_slab(const Box& slab, const CellTest& may_be_missing, const CellUse& use) const;

  FileVariable source_;
  Grid grid_;
  std::optional<NetcdfFile> file_;
  NetcdfVariable variable_{0, 0};
  std::vector<std::size_t> start_;  ///< per dimension, with the frame chosen
  Index3 dimension_of_{-1, -1, -1};
  Vec3<bool> descending_;
};

/// Reads this rank's cells.
void read_block(const FileVariable& source, const Block& block, const CellTest& may_be_missing,
                HostField& host);

}  // namespace footpoint
