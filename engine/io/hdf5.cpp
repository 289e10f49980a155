#include "io/hdf5.hpp"

#include <algorithm>
#include <regex>

#include "support/errors.hpp"

namespace footpoint::hdf5 {
namespace {

/// The innermost entry of the library's error stack, or just the system's words within it.
std::string last_reason() {
  std::string reason = "unknown HDF5 error";
  const auto innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, innermost, &reason);
  std::smatch system;
  if (std::regex_search(reason, system, std::regex("error message = '([^']*)'"))) return system[1];
  return reason;
}

void write_attribute(hid_t object, const char* name, hid_t type, const void* value) {
  const Handle space(H5Screate(H5S_SCALAR));
  const Handle attribute(H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
  check(H5Awrite(attribute, type, value));
}

Handle open_scalar_attribute(hid_t object, const char* name) {
  Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute))) != 1) {
    throw RunError("the attribute {} is not a single value", name);
  }
  return attribute;
}

template <class T>
T read_number(hid_t object, const char* name, hid_t type) {
  T value{};
  check(H5Aread(open_scalar_attribute(object, name), type, &value));
  return value;
}

Handle text_type(std::size_t bytes) {
  Handle type(H5Tcopy(H5T_C_S1));
  check(H5Tset_size(type, bytes));
  check(H5Tset_cset(type, H5T_CSET_UTF8));
  return type;
}

}  // namespace

std::int64_t check(std::int64_t status) {
  if (status < 0) throw RunError("{}", last_reason());
  return status;
}

Handle& Handle::operator=(Handle&& other) noexcept {
  std::swap(id_, other.id_);
  return *this;
}

Handle::~Handle() {
  if (id_ >= 0) H5Idec_ref(id_);
}

Shape shape_of(const Index3& cells, int dimensions) {
  Shape shape;
  for (int axis = dimensions - 1; axis >= 0; --axis) shape.push_back(cells[axis]);
  return shape;
}

Shape shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  Shape shape(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  return shape;
}

hid_t type_of(Precision precision) {
  return precision == Precision::float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
}

Handle open_to_read(const std::string& path) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  // A whole file is never changed, so a viewer's lock on it means nothing.
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  check(H5Pset_file_locking(access, false, true));
  return Handle(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
}

void set_attribute(hid_t object, const char* name, const std::string& value) {
  write_attribute(object, name, text_type(std::max<std::size_t>(1, value.size())), value.c_str());
}

void set_attribute(hid_t object, const char* name, double value) {
  write_attribute(object, name, H5T_NATIVE_DOUBLE, &value);
}

void set_attribute(hid_t object, const char* name, std::int64_t value) {
  write_attribute(object, name, H5T_NATIVE_INT64, &value);
}

void mark_nan_as_fill(hid_t dataset, Precision precision) {
  HostField nan(precision, 1);
  nan.visit([](auto values) { values[0] = NAN; });
  write_attribute(dataset, "_FillValue", type_of(precision), nan.data());
}

std::string text_attribute(hid_t object, const char* name) {
  const Handle attribute = open_scalar_attribute(object, name);
  const Handle type(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Tis_variable_str(type) != 0) {
    throw RunError("the attribute {} is not fixed-length text", name);
  }
  std::string value(H5Tget_size(type), '\0');
  check(H5Aread(attribute, type, value.data()));
  return value.substr(0, value.find('\0'));
}

double real_attribute(hid_t object, const char* name) {
  return read_number<double>(object, name, H5T_NATIVE_DOUBLE);
}

std::int64_t integer_attribute(hid_t object, const char* name) {
  return read_number<std::int64_t>(object, name, H5T_NATIVE_INT64);
}

Selection::Selection(hid_t dataset, const Box& box, int dimensions)
    : in_file(H5Dget_space(dataset)) {
  const std::size_t rank = check(H5Sget_simple_extent_ndims(in_file));
  Shape start(rank, 0);
  Shape count(rank, 1);
  for (int axis = 0; axis < dimensions; ++axis) {
    start.at(rank - 1 - axis) = box.lower[axis];
    count.at(rank - 1 - axis) = box.count() > 0 ? box.extent(axis) : 1;
  }
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
  in_memory = Handle(H5Screate_simple(static_cast<int>(rank), count.data(), nullptr));
  if (box.count() > 0) return;
  check(H5Sselect_none(in_file));
  check(H5Sselect_none(in_memory));
}

void read_box(hid_t dataset, const Box& box, int dimensions, const HostField& host) {
  const Selection cells(dataset, box, dimensions);
  check(H5Dread(dataset, type_of(host.precision()), cells.in_memory, cells.in_file, H5P_DEFAULT,
                host.data()));
}

}  // namespace footpoint::hdf5
