#pragma once

#include "deck/deck.hpp"
#include "io/hdf5.hpp"

namespace footpoint {

/// A snapshot or a checkpoint, opened on this rank alone.
class ResultFile {
 public:
  /// Throws InputError.
  explicit ResultFile(const std::filesystem::path& path);

  bool is_snapshot() const { return is_snapshot_; }
  const Grid& grid() const { return grid_; }
  double time() const { return time_; }
  std::vector<double> centres(int axis) const;

  const std::vector<std::string>& names() const { return names_; }
  bool has(const std::string& name) const;
  bool is_tracer(const std::string& name) const;
  hdf5::Handle open(const std::string& name) const;
  /// Of a field or coordinate; empty if it has none.
  std::string attribute(const std::string& variable, const char* name) const;

 private:
  bool holds(const std::string& path) const;
  std::vector<double> values_of(const std::string& name) const;

  bool is_snapshot_ = false;
  Grid grid_;
  std::vector<std::string> names_;
  std::vector<std::string> paths_;
  hdf5::Handle file_;
  Deck deck_;
  double time_ = 0;
};

/// `box` in parts along the last axis, each small enough to read at once.
std::vector<Box> slabs_of(const Box& box, int dimensions);

}  // namespace footpoint
