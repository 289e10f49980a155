#pragma once

#include <functional>
#include <tuple>

#include "input/alignment.hpp"

namespace footpoint {

/// Takes the values of some cells along x, from the global cell `first`. It may change them.
template <class Real>
using RowUse = std::function<void(const Index3& first, std::span<Real> values)>;

/// Where the row that starts at a global cell is to be kept. It is called on several threads.
template <class Real>
using RowPlace = std::function<Real*(const Index3& first)>;

/// A variable in one file, matched to the grid. Failures are thrown as InputError, at the deck's
/// line. Once a run has started, only the I/O thread may use one.
class InputField {
 public:
  InputField(const Deck& deck, const FileVariable& source, const std::filesystem::path& file);

  const std::filesystem::path& path() const { return file_.value().path(); }
  bool staggered() const {
    return along_[0].staggered || along_[1].staggered || along_[2].staggered;
  }
  /// As the file or the deck gives them.
  const std::string& units() const { return units_; }
  /// Whether nothing but habit says that w is positive upwards.
  bool assumes_upward() const { return assumes_upward_; }

  /// Reads a box of one record, a few planes at a time. Missing values are NaN, and velocity is in
  /// the grid's lengths per unit time. `use` is called in sequence, but maybe on another thread.
  /// With a `place`, rows are made there by several threads, which is faster than a copy in `use`.
  template <class Real>
  void read(std::size_t record, const Box& box, const RowUse<Real>& use,
            const RowPlace<Real>& place = {});

 private:
  static constexpr int slabs_in_hand = 4;
  template <class Stored>
  using Buffers = std::array<std::vector<Stored>, slabs_in_hand>;

  double velocity_factor(const Deck& deck);
  template <class Stored, class Real>
  void read_as(std::size_t record, const Box& box, const RowUse<Real>& use,
               const RowPlace<Real>& place);

  const FileVariable& source_;
  std::optional<NetcdfFile> file_;
  NetcdfVariable variable_{0, 0};
  std::optional<VariableShape> shape_;
  std::array<Alignment, 3> along_;
  Packed packing_;
  std::string units_;
  bool assumes_upward_ = false;
  std::tuple<Buffers<float>, Buffers<double>> buffers_;  ///< kept, as new pages are slow to touch
};

/// The cells of a deck's grid before any crop, as VariableShape takes them.
Index3 stored_cells(const Deck& deck);

}  // namespace footpoint
