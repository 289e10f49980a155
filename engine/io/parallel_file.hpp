#pragma once

#include <deque>
#include <filesystem>

#include "domain/communicator.hpp"
#include "io/hdf5.hpp"
#include "support/errors.hpp"

namespace footpoint {

/// An HDF5 file that all ranks write together. It takes its name only in `finish`, and is removed
/// if that is not reached. Every method is collective, and fails on all ranks or on none.
class ParallelFile {
 public:
  ParallelFile(const Communicator& ranks, std::filesystem::path path);
  ~ParallelFile();
  ParallelFile(const ParallelFile&) = delete;
  ParallelFile& operator=(const ParallelFile&) = delete;

  hid_t root() const { return file_; }

  /// Runs HDF5 calls that every rank makes alike.
  template <class Work>
  void change(const Work& work) const {
    in_step_ = true;
    ranks_.together([&] {
      try {
        work();
      } catch (const std::exception& error) {
        throw RunError("cannot write {}: {}", path_.string(), error.what());
      }
    });
    in_step_ = false;
  }

  template <class Value>
  void set_attribute(hid_t object, const char* name, const Value& value) const {
    change([&] { hdf5::set_attribute(object, name, value); });
  }

  /// The dataset stays open as long as the file. Groups in its name are created.
  hid_t add_dataset(const std::string& name, const hdf5::Shape& shape, Precision precision);

  /// Each rank writes its block.
  void write(hid_t dataset, const Block& block, const HostField& values) const;
  /// The root writes it all.
  void write(hid_t dataset, const std::vector<double>& values) const;

  void finish();

 private:
  const Communicator& ranks_;
  std::filesystem::path path_;
  mutable bool in_step_ = false;  ///< stays set when all ranks leave with one error
  hdf5::Handle file_;
  std::deque<hdf5::Handle> datasets_;
};

}  // namespace footpoint
