#pragma once

#include "domain/communicator.hpp"
#include "input/host_solids.hpp"
#include "input/input_field.hpp"
#include "input/io_thread.hpp"
#include "velocity/peak.hpp"

namespace footpoint {

/// Where each component had no data in the first record of the run.
using Holes = std::array<CellMarks, 3>;

/// Reads one rank's block of the velocity's records on the I/O thread, each component apart, and
/// checks and bounds the values on the way.
class RecordReader {
 public:
  /// Without `holes`, a missing value is marked in `found` and is no error.
  RecordReader(const Deck& deck, const Communicator& ranks, const Box& box,
               const HostSolids& solids, const Holes* holes);
  ~RecordReader();
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  /// The components that are in files.
  const std::vector<int>& axes() const { return axes_; }

  /// Starts a read, whose rows go to `use` or `place` with 0 for missing values.
  template <class Real>
  void start(int axis, int record, RowUse<Real> use, RowPlace<Real> place = {});
  bool is_done(int axis) const { return is_ready(components_[axis].job); }
  /// Collective. Waits for the read, and throws on every rank if it failed on any.
  Peak finish(int axis);

  /// Collective. Reads a whole record, calling `use(axis, first, row)` if given.
  Peaks scan(int record,
             const std::function<void(int, const Index3&, std::span<double>)>& use = {});

  bool staggered(int axis) const { return components_[axis].field.value().staggered(); }
  Holes found;

 private:
  struct Component {
    std::optional<InputField> field;
    std::shared_future<void> job;
    int record = 0;
    Peak peak;  ///< in lengths per unit time, over the relative width
    bool has_data = false;
    std::optional<Index3> new_hole;
  };

  template <class Real>
  void examine(int axis, Index3 cell, std::span<Real> row);
  std::string describe(int axis) const;

  const Deck& deck_;
  const Communicator& ranks_;
  Box box_;
  const HostSolids& solids_;
  const Holes* holes_;
  std::vector<int> axes_;
  std::array<Component, 3> components_;
};

}  // namespace footpoint
