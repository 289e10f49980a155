#include "input/netcdf_file.hpp"

#include <netcdf.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <format>
#include <map>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace footpoint {
namespace {

using Name = std::array<char, NC_MAX_NAME + 1>;

void check(int status) {
  if (status != NC_NOERR) throw InputError("netCDF reports: {}", nc_strerror(status));
}

/// For netCDF's calls that give a count and then fill a list of ids.
template <class Inquire>
std::vector<int> ids(const Inquire& inquire, int group) {
  int count = 0;
  check(inquire(group, &count, nullptr));
  std::vector<int> found(count);
  check(inquire(group, &count, found.data()));
  return found;
}

nc_type type_of(int group, int id) {
  nc_type type = NC_NAT;
  check(nc_inq_vartype(group, id, &type));
  return type;
}

void collect_variables(int group, const std::string& prefix,
                       std::map<std::string, NetcdfVariable>& found) {
  Name name{};
  for (const int id : ids(nc_inq_varids, group)) {
    check(nc_inq_varname(group, id, name.data()));
    found.emplace(prefix + name.data(), NetcdfVariable(group, id));
  }
  for (const int child : ids(nc_inq_grps, group)) {
    check(nc_inq_grpname(child, name.data()));
    collect_variables(child, prefix + name.data() + "/", found);
  }
}

/// The least size of a whole NetCDF-3 file. The library reads zeros past the end of a short one.
std::size_t classic_size(int file, int format) {
  const std::size_t word = format == NC_FORMAT_CDF5 ? 8 : 4;
  const auto padded = [](std::size_t bytes) { return (bytes + 3) / 4 * 4; };
  const auto size_of = [&](nc_type type) {
    std::size_t bytes = 0;
    check(nc_inq_type(file, type, nullptr, &bytes));
    return bytes;
  };
  Name name{};
  nc_type type = NC_NAT;
  const auto named = [&] { return word + padded(std::strlen(name.data())); };
  const auto attributes = [&](int variable) {
    int count = 0;
    check(nc_inq_varnatts(file, variable, &count));
    std::size_t bytes = 4 + word;
    for (int n = 0; n < count; ++n) {
      std::size_t length = 0;
      check(nc_inq_attname(file, variable, n, name.data()));
      check(nc_inq_att(file, variable, name.data(), &type, &length));
      bytes += named() + 4 + word + padded(length * size_of(type));
    }
    return bytes;
  };

  std::size_t bytes = 4 + word + 2 * (4 + word) + attributes(NC_GLOBAL);
  int dimensions = 0;
  check(nc_inq_ndims(file, &dimensions));
  for (int n = 0; n < dimensions; ++n) {
    check(nc_inq_dimname(file, n, name.data()));
    bytes += named() + word;
  }
  for (const int id : ids(nc_inq_varids, file)) {
    bytes += attributes(id);
    check(nc_inq_var(file, id, name.data(), &type, nullptr, nullptr, nullptr));
    bytes += named() + word + 4 + word + (format == NC_FORMAT_CLASSIC ? 4 : 8);
    std::size_t data = size_of(type);
    for (const Dimension& dimension : NetcdfVariable(file, id).dimensions()) {
      bytes += word;
      data *= dimension.length;
    }
    bytes += data;
  }
  return bytes;
}

}  // namespace

std::vector<Dimension> NetcdfVariable::dimensions() const {
  int count = 0;
  check(nc_inq_varndims(group_, id_, &count));
  std::vector<int> dimension_ids(count);
  check(nc_inq_vardimid(group_, id_, dimension_ids.data()));
  std::vector<Dimension> result;
  for (const int id : dimension_ids) {
    Name name{};
    std::size_t length = 0;
    check(nc_inq_dim(group_, id, name.data(), &length));
    result.push_back({name.data(), length});
  }
  return result;
}

std::string NetcdfVariable::name() const {
  Name name{};
  check(nc_inq_varname(group_, id_, name.data()));
  return name.data();
}

std::string NetcdfVariable::describe() const {
  std::vector<std::string> parts;
  for (const auto& [name, length] : dimensions()) {
    parts.push_back(is_made_up(name) ? std::to_string(length)
                                     : std::format("{} = {}", name, length));
  }
  return std::format("{}({})", name(), joined(parts, ", "));
}

bool NetcdfVariable::is_numeric() const {
  const nc_type type = type_of(group_, id_);
  return type != NC_CHAR && type < NC_STRING;
}

bool NetcdfVariable::fits_float() const {
  const nc_type type = type_of(group_, id_);
  return type <= NC_SHORT || type == NC_FLOAT || type == NC_UBYTE || type == NC_USHORT;
}

std::optional<NetcdfVariable> NetcdfVariable::neighbour(const std::string& name) const {
  int id = 0;
  int group = group_;
  while (nc_inq_varid(group, name.c_str(), &id) != NC_NOERR) {
    if (nc_inq_grp_parent(group, &group) != NC_NOERR) return std::nullopt;
  }
  return NetcdfVariable(group, id);
}

std::vector<NetcdfVariable> NetcdfVariable::vectors_in_scope() const {
  std::vector<NetcdfVariable> found;
  int group = group_;
  do {
    for (const int id : ids(nc_inq_varids, group)) {
      const NetcdfVariable variable(group, id);
      if (variable.is_numeric() && variable.dimensions().size() == 1) found.push_back(variable);
    }
  } while (nc_inq_grp_parent(group, &group) == NC_NOERR);
  return found;
}

NetcdfVariable NetcdfVariable::file_attributes() const {
  int root = group_;
  while (nc_inq_grp_parent(root, &root) == NC_NOERR) {
  }
  return {root, NC_GLOBAL};
}

std::string NetcdfVariable::text(const char* attribute) const {
  nc_type type = NC_NAT;
  std::size_t length = 0;
  if (nc_inq_att(group_, id_, attribute, &type, &length) != NC_NOERR) return "";
  std::string value;
  if (type == NC_CHAR) {
    value.resize(length);
    check(nc_get_att_text(group_, id_, attribute, value.data()));
    value.resize(std::strlen(value.c_str()));
  } else if (type == NC_STRING && length == 1) {
    char* stored = nullptr;
    check(nc_get_att_string(group_, id_, attribute, &stored));
    if (stored != nullptr) value = stored;
    nc_free_string(1, &stored);
  }
  value.erase(value.find_last_not_of(' ') + 1);  // Fortran pads text
  return value;
}

std::vector<double> NetcdfVariable::numbers(const char* attribute) const {
  std::size_t length = 0;
  if (nc_inq_attlen(group_, id_, attribute, &length) != NC_NOERR) return {};
  std::vector<double> values(length);
  if (nc_get_att_double(group_, id_, attribute, values.data()) != NC_NOERR) {
    throw InputError("the attribute {} is not a number", attribute);
  }
  return values;
}

Packed NetcdfVariable::packing() const {
  const nc_type type = type_of(group_, id_);
  std::vector<double> markers = numbers("_FillValue");
  if (markers.empty() && type == NC_SHORT) markers.push_back(NC_FILL_SHORT);
  if (markers.empty() && type == NC_USHORT) markers.push_back(NC_FILL_USHORT);
  if (markers.empty() && type == NC_INT) markers.push_back(NC_FILL_INT);
  if (markers.empty() && (type == NC_FLOAT || type == NC_DOUBLE)) markers.push_back(NC_FILL_DOUBLE);
  for (const double marker : numbers("missing_value")) markers.push_back(marker);

  Packed packed;
  if (markers.size() > std::size(packed.markers)) {
    throw InputError("'{}' has over two values of missing_value, which is the limit", name());
  }
  // A marker is often written in double precision beside single-precision data.
  std::ranges::transform(markers, packed.markers, [&](double marker) {
    return type == NC_FLOAT ? static_cast<float>(marker) : marker;
  });
  for (const double scale : numbers("scale_factor")) packed.scale = scale;
  for (const double offset : numbers("add_offset")) packed.offset = offset;
  if (text("_Unsigned") == "true" && (type == NC_BYTE || type == NC_SHORT)) {
    packed.unsigned_wrap = type == NC_BYTE ? 1 << 8 : 1 << 16;
  }
  return packed;
}

Packed NetcdfVariable::packing_of_field() const {
  Packed packed = packing();
  const auto bounds = [&](const char* attribute) {
    return text(attribute).empty() ? numbers(attribute) : std::vector<double>();
  };
  std::vector<double> range = bounds("valid_range");
  bool from_below = true;
  bool from_above = true;
  if (range.empty()) {
    range = bounds("valid_min");
    from_below = !range.empty();
    from_above = !bounds("valid_max").empty();
    range.append_range(bounds("valid_max"));
    // A lone bound takes its mirror image for the width. A negative scale leaves its side unclear.
    if (range.size() == 1 && packed.scale > 0) range.push_back(-range[0]);
  }
  if (range.size() != 2 || range[0] == range[1]) return packed;
  // Files give the range in stored values or in real ones, so it is read both ways.
  const auto packed_from = [&](double real) { return (real - packed.offset) / packed.scale; };
  const auto [low, high] = std::minmax({packed.as_meant(range[0]), packed.as_meant(range[1]),
                                        packed_from(range[0]), packed_from(range[1])});
  // Many state only the extremes of one record, which the next may pass.
  if (from_below) packed.lowest = low - (high - low);
  if (from_above) packed.highest = high + (high - low);
  return packed;
}

std::size_t NetcdfVariable::cheapest_layers(int dimension) const {
  int storage = NC_CONTIGUOUS;
  std::vector<std::size_t> chunk(dimensions().size());
  check(nc_inq_var_chunking(group_, id_, &storage, chunk.data()));
  return storage == NC_CHUNKED ? chunk[dimension] : 1;
}

void NetcdfVariable::read(std::span<const std::size_t> start, std::span<const std::size_t> count,
                          float* values) const {
  check(nc_get_vara_float(group_, id_, start.data(), count.data(), values));
}

void NetcdfVariable::read(std::span<const std::size_t> start, std::span<const std::size_t> count,
                          double* values) const {
  check(nc_get_vara_double(group_, id_, start.data(), count.data(), values));
}

std::vector<double> NetcdfVariable::read_all() const {
  std::size_t total = 1;
  for (const Dimension& dimension : dimensions()) total *= dimension.length;
  std::vector<double> values(total);
  if (total > 0) check(nc_get_var_double(group_, id_, values.data()));
  const Packed packed = packing();
  for (double& value : values) value = packed.unpack(value);
  return values;
}

NetcdfFile::NetcdfFile(const std::filesystem::path& path) : path_(path) {
  if (access(path.c_str(), R_OK) != 0 || std::filesystem::is_directory(path)) {
    throw InputError("cannot read {}: {}", path.string(), describe_unreadable(path));
  }
  // An absolute path is never taken for a URL.
  const int status = nc_open(std::filesystem::canonical(path).c_str(), NC_NOWRITE, &id_);
  if (status != NC_NOERR) {
    throw InputError("{} is not a whole NetCDF or HDF5 file ({})", path.string(),
                     nc_strerror(status));
  }
  int format = 0;
  nc_inq_format(id_, &format);
  if (format == NC_FORMAT_NETCDF4 || format == NC_FORMAT_NETCDF4_CLASSIC) return;
  const std::size_t needed = classic_size(id_, format);
  const std::size_t size = std::filesystem::file_size(path);
  if (size < needed) {
    nc_close(id_);
    throw InputError("{} is truncated: it has {} bytes of {}", path.string(), size, needed);
  }
}

NetcdfFile::~NetcdfFile() { nc_close(id_); }

std::map<std::string, NetcdfVariable> NetcdfFile::variables() const {
  std::map<std::string, NetcdfVariable> found;
  collect_variables(id_, "", found);
  return found;
}

NetcdfVariable NetcdfFile::variable(const std::string& name) const {
  const std::map<std::string, NetcdfVariable> variables = this->variables();
  if (const auto found = variables.find(name); found != variables.end()) return found->second;
  const auto names = std::views::keys(variables) | std::ranges::to<std::vector>();
  throw InputError("{} has no variable '{}'; {}", path_.string(), name, suggestion(name, names));
}

}  // namespace footpoint
