#pragma once

#include <cmath>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace footpoint {

/// Whether netCDF made this name up, for a dimension of plain HDF5.
inline bool is_made_up(const std::string& name) { return name.starts_with("phony_dim"); }

struct Dimension {
  std::string name;
  std::size_t length = 0;
};

/// How stored values stand for real ones.
struct Packed {
  template <class Real>
  Real unpack(Real stored) const {
    const Real value = as_meant(stored);
    const bool missing = (stored == static_cast<Real>(markers[0])) |
                         (stored == static_cast<Real>(markers[1])) |
                         (stored == static_cast<Real>(markers[2])) |
                         (value < static_cast<Real>(lowest)) | (value > static_cast<Real>(highest));
    return value * static_cast<Real>(scale) + (missing ? Real{NAN} : static_cast<Real>(offset));
  }

  template <class Real>
  Real as_meant(Real stored) const {
    return stored + (stored < 0 ? static_cast<Real>(unsigned_wrap) : Real{0});
  }

  double scale = 1;
  double offset = 0;
  double markers[3]{NAN, NAN, NAN};  ///< the stored values that mean "no data"
  double unsigned_wrap = 0;   ///< added to negative values, where NetCDF-3 holds unsigned ones
  double lowest = -HUGE_VAL;  ///< stored values beyond these two mean "no data" too
  double highest = HUGE_VAL;
};

/// A variable of an open NetcdfFile. Failures are thrown as InputError.
class NetcdfVariable {
 public:
  NetcdfVariable(int group, int id) : group_(group), id_(id) {}

  std::string name() const;
  std::vector<Dimension> dimensions() const;
  /// "u(time = 5, y = 51, x = 91)"
  std::string describe() const;
  bool is_numeric() const;
  /// Whether float32 holds every stored value exactly.
  bool fits_float() const;

  /// The variable of that name in this group or one above it.
  std::optional<NetcdfVariable> neighbour(const std::string& name) const;
  /// The numeric variables of one dimension in those groups.
  std::vector<NetcdfVariable> vectors_in_scope() const;
  /// Stands for the attributes of the file.
  NetcdfVariable file_attributes() const;

  /// An attribute; empty if there is none of that kind.
  std::string text(const char* attribute) const;
  std::vector<double> numbers(const char* attribute) const;

  Packed packing() const;
  /// The same, and values far outside the valid range are missing. That suits no coordinate, as
  /// joining files leaves the times with the range of the first.
  Packed packing_of_field() const;

  /// The thickness of a chunk along a dimension. A thinner read would do that chunk's work again.
  std::size_t cheapest_layers(int dimension) const;

  /// Stored values, before any unpacking.
  void read(std::span<const std::size_t> start, std::span<const std::size_t> count,
            float* values) const;
  void read(std::span<const std::size_t> start, std::span<const std::size_t> count,
            double* values) const;
  /// Unpacked, with NaN for missing values.
  std::vector<double> read_all() const;

 private:
  int group_;
  int id_;
};

/// A NetCDF-3, NetCDF-4 or plain HDF5 file, open for reading on this rank alone.
class NetcdfFile {
 public:
  explicit NetcdfFile(const std::filesystem::path& path);
  ~NetcdfFile();
  NetcdfFile(const NetcdfFile&) = delete;
  NetcdfFile& operator=(const NetcdfFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

  /// A variable in a group is named as "group/variable".
  std::map<std::string, NetcdfVariable> variables() const;
  NetcdfVariable variable(const std::string& name) const;

 private:
  std::filesystem::path path_;
  int id_ = -1;
};

}  // namespace footpoint
