#include "io/parallel_file.hpp"

#include <fcntl.h>

#include <cstring>

#include "io/atomic_file.hpp"

namespace footpoint {
namespace {

using hdf5::check;
using hdf5::Handle;

/// netCDF-4 lists variables and attributes in the order of their creation.
constexpr unsigned tracked_order = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

/// Claims disk space before it is written. MPI-IO can lose the error of a full disk.
void reserve(const std::filesystem::path& file, std::uint64_t bytes) {
  constexpr std::uint64_t metadata = 1 << 16;
  const Descriptor descriptor(file, O_WRONLY | O_CREAT);
  if (fallocate(descriptor.get(), FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(bytes + metadata)) !=
          0 &&
      errno != EOPNOTSUPP && errno != ENOSYS) {
    throw RunError("{}", std::strerror(errno));
  }
}

}  // namespace

ParallelFile::ParallelFile(const Communicator& ranks, std::filesystem::path path)
    : ranks_(ranks), path_(std::move(path)) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  change([&] {
    if (ranks_.is_root()) reserve(temporary_for(path_), 0);
  });
  change([&] {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS));
    if (ranks_.size() > 1) check(H5Pset_fapl_mpio(access, ranks_.handle(), MPI_INFO_NULL));
    // The 1.8 format checksums its metadata, and every reader in use opens it.
    check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
    const Handle creation(H5Pcreate(H5P_FILE_CREATE));
    check(H5Pset_link_creation_order(creation, tracked_order));
    check(H5Pset_attr_creation_order(creation, tracked_order));
    file_ = Handle(H5Fcreate(temporary_for(path_).c_str(), H5F_ACC_TRUNC, creation, access));
  });
}

ParallelFile::~ParallelFile() {
  // Closing is collective. A rank that fails alone must not wait in it, or the job never aborts.
  if (!in_step_ && ranks_.size() > 1) {
    for (Handle& dataset : datasets_) dataset.release();
    file_.release();
  }
  std::error_code ignored;
  if (ranks_.is_root()) std::filesystem::remove(temporary_for(path_), ignored);
}

hid_t ParallelFile::add_dataset(const std::string& name, const hdf5::Shape& shape,
                                Precision precision) {
  change([&] {
    const Handle links(H5Pcreate(H5P_LINK_CREATE));
    check(H5Pset_create_intermediate_group(links, 1));
    check(H5Pset_char_encoding(links, H5T_CSET_UTF8));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    check(H5Pset_attr_creation_order(creation, tracked_order));
    check(H5Pset_obj_track_times(creation, false));
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    const Handle& dataset = datasets_.emplace_back(H5Dcreate2(
        file_, name.c_str(), hdf5::type_of(precision), space, links, creation, H5P_DEFAULT));
    const std::uint64_t end = H5Dget_offset(dataset) + H5Dget_storage_size(dataset);
    if (ranks_.is_root()) reserve(temporary_for(path_), end);
  });
  return datasets_.back();
}

void ParallelFile::write(hid_t dataset, const Block& block, const HostField& values) const {
  change([&] {
    const hdf5::Selection cells(dataset, block.global_box(), block.grid.dimensions);
    const Handle transfer(H5Pcreate(H5P_DATASET_XFER));
    if (ranks_.size() > 1) check(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
    check(H5Dwrite(dataset, hdf5::type_of(values.precision()), cells.in_memory, cells.in_file,
                   transfer, values.data()));
  });
}

void ParallelFile::write(hid_t dataset, const std::vector<double>& values) const {
  change([&] {
    if (!ranks_.is_root()) return;
    check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  });
}

void ParallelFile::finish() {
  change([&] { check(H5Fflush(file_, H5F_SCOPE_GLOBAL)); });
  datasets_.clear();
  change([&] { check(H5Fclose(file_.release())); });
  ranks_.on_root([&] { publish(path_); });
}

}  // namespace footpoint
