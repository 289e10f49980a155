#pragma once

#include <deque>
#include <filesystem>
#include <functional>

#include "domain/communicator.hpp"
#include "io/disk_guard.hpp"
#include "io/hdf5.hpp"
#include "support/errors.hpp"

namespace footpoint {

/// A snapshot or a checkpoint while it is written. Every method is collective.
class FieldFile {
 public:
  virtual ~FieldFile() = default;
  /// Writes the next field from this rank's cells, which it may overwrite.
  virtual void add(const HostField& values) = 0;
  virtual void finish() = 0;
};

/// An HDF5 file that all ranks write together. It takes its name only in `finish`, and is removed
/// if that is not reached. Every method is collective, and fails on all ranks or on none.
class ParallelFile {
 public:
  /// `text_bytes` is the size of its long attributes.
  ParallelFile(const Communicator& ranks, std::filesystem::path path, std::size_t text_bytes);
  ~ParallelFile();
  ParallelFile(const ParallelFile&) = delete;
  ParallelFile& operator=(const ParallelFile&) = delete;

  hid_t root() const { return file_; }

  /// Runs HDF5 calls that every rank makes alike.
  void change(const std::function<void()>& work) const;

  template <class Value>
  void set_attribute(hid_t object, const char* name, const Value& value) const {
    change([&] { hdf5::set_attribute(object, name, value); });
  }

  /// The dataset stays open as long as the file. Groups in its name are created.
  hid_t add_dataset(const std::string& name, const hdf5::Shape& shape, Precision precision,
                    int compression = 0);
  /// A list of coordinates, which the root writes.
  hid_t add_values(const std::string& name, const std::vector<double>& values);

  /// Each rank writes a box, which may be empty, from the start of `values`.
  void write(hid_t dataset, const Box& box, int dimensions, const HostField& values) const;

  void finish();

 private:
  void reserve(std::uint64_t more_bytes);

  const Communicator& ranks_;
  std::filesystem::path path_;
  std::uint64_t reserved_ = 0;    ///< bytes of disk
  mutable bool in_step_ = false;  ///< stays set when all ranks leave with one error

  mutable DiskGuard guard_;  ///< outlives the handles, as closing may hang too
  hdf5::Handle file_;
  std::deque<hdf5::Handle> datasets_;
};

}  // namespace footpoint
