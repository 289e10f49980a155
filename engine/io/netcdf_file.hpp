#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace footpoint {

struct Dimension {
  std::string name;
  std::size_t length = 0;
};

/// A variable of an open NetcdfFile. Failures are thrown as InputError.
class NetcdfVariable {
 public:
  NetcdfVariable(int group, int id) : group_(group), id_(id) {}

  std::vector<Dimension> dimensions() const;

  /// The variable that holds the coordinates of a dimension, in this group or one above it.
  std::optional<NetcdfVariable> coordinates(const Dimension& dimension) const;

  /// An attribute; empty if there is none of that kind.
  std::string text(const char* attribute) const;
  std::vector<double> numbers(const char* attribute) const;

  /// The stored values that mean "no data".
  std::vector<double> missing_markers() const;

  /// Stored values, before any unpacking.
  std::vector<double> read(std::span<const std::size_t> start,
                           std::span<const std::size_t> count) const;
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

  /// A variable in a group is named as "group/variable".
  NetcdfVariable variable(std::string name) const;

 private:
  std::filesystem::path path_;
  int id_ = -1;
};

}  // namespace footpoint
