#pragma once

#include <hdf5.h>

#include <string>
#include <utility>
#include <vector>

#include "domain/host_field.hpp"

namespace footpoint::hdf5 {

/// Throws RunError, with the library's reason, if `status` is negative.
std::int64_t check(std::int64_t status);

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  Handle() = default;
  explicit Handle(hid_t id) : id_(check(id)) {}
  Handle(Handle&& other) noexcept : id_(other.release()) {}
  Handle& operator=(Handle&& other) noexcept;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

using Shape = std::vector<hsize_t>;

/// (z, y, x), or (y, x) in 2D.
Shape shape_of(const Index3& cells, int dimensions);
Shape shape_of(hid_t dataset);

hid_t type_of(Precision precision);

/// Opens a file on this rank alone.
Handle open_to_read(const std::string& path);

void set_attribute(hid_t object, const char* name, const std::string& value);
void set_attribute(hid_t object, const char* name, double value);
void set_attribute(hid_t object, const char* name, std::int64_t value);

void mark_nan_as_fill(hid_t dataset, Precision precision);

std::string text_attribute(hid_t object, const char* name);
double real_attribute(hid_t object, const char* name);
std::int64_t integer_attribute(hid_t object, const char* name);

/// A box of cells within a dataset whose last dimensions are a grid's, and the same box in memory.
struct Selection {
  Selection(hid_t dataset, const Box& box, int dimensions);

  Handle in_file;
  Handle in_memory;
};

void read_box(hid_t dataset, const Box& box, int dimensions, const HostField& host);

}  // namespace footpoint::hdf5
