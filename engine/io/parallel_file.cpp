#include "io/parallel_file.hpp"

#include <algorithm>

#include "io/atomic_file.hpp"

namespace footpoint {
namespace {

using hdf5::check;
using hdf5::Handle;

/// netCDF-4 lists variables and attributes in the order of their creation.
constexpr unsigned tracked_order = H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED;

/// Generous sizes, in bytes.
constexpr std::uint64_t metadata = 1 << 16;
constexpr std::uint64_t metadata_per_dataset = 1 << 12;

/// Up to a million values or so, cut from the slowest dimension first.
hdf5::Shape chunk_of(hdf5::Shape shape) {
  hsize_t room = 1 << 20;
  for (auto length = shape.rbegin(); length != shape.rend(); ++length) {
    const hsize_t pieces = (*length + room - 1) / room;
    *length = (*length + pieces - 1) / pieces;
    room = std::max<hsize_t>(1, room / *length);
  }
  return shape;
}

}  // namespace

ParallelFile::ParallelFile(const Communicator& ranks, std::filesystem::path path,
                           std::size_t text_bytes)
    : ranks_(ranks), path_(std::move(path)), guard_(ranks, path_) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  reserve(metadata + text_bytes);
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

void ParallelFile::change(const std::function<void()>& work) const {
  in_step_ = true;
  ranks_.together([&] {
    try {
      work();
    } catch (const std::exception& error) {
      throw RunError("{}", guard_.fail(error.what()));
    }
  });
  in_step_ = false;
}

void ParallelFile::reserve(std::uint64_t more_bytes) {
  reserved_ += more_bytes;
  change([&] {
    if (ranks_.is_root()) guard_.reserve(reserved_);
  });
}

hid_t ParallelFile::add_dataset(const std::string& name, const hdf5::Shape& shape,
                                Precision precision, int compression) {
  // Data that does not compress grows a little, and its chunks move.
  const std::uint64_t bytes =
      std::ranges::fold_left(shape, bytes_per_value(precision), std::multiplies());
  reserve(bytes + (compression > 0 ? bytes / 4 : 0) + metadata_per_dataset);
  change([&] {
    const Handle links(H5Pcreate(H5P_LINK_CREATE));
    check(H5Pset_create_intermediate_group(links, 1));
    check(H5Pset_char_encoding(links, H5T_CSET_UTF8));
    const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
    check(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
    if (compression == 0) {
      check(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
    } else {
      const hdf5::Shape chunk = chunk_of(shape);
      check(H5Pset_chunk(creation, static_cast<int>(chunk.size()), chunk.data()));
      check(H5Pset_shuffle(creation));
      check(H5Pset_deflate(creation, compression));
    }
    check(H5Pset_attr_creation_order(creation, tracked_order));
    check(H5Pset_obj_track_times(creation, false));
    const Handle space(H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr));
    datasets_.emplace_back(H5Dcreate2(file_, name.c_str(), hdf5::type_of(precision), space, links,
                                      creation, H5P_DEFAULT));
  });
  return datasets_.back();
}

hid_t ParallelFile::add_values(const std::string& name, const std::vector<double>& values) {
  const hid_t dataset = add_dataset(name, {values.size()}, Precision::float64);
  change([&] {
    if (ranks_.is_root())
      check(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
  });
  return dataset;
}

void ParallelFile::write(hid_t dataset, const Box& box, int dimensions,
                         const HostField& values) const {
  // MPI-IO counts in 32 bits, and its buffers grow with each write.
  constexpr std::int64_t bytes_per_round = 1 << 28;
  const int axis = dimensions - 1;
  const auto layer_bytes = static_cast<std::int64_t>(box.with_range(axis, 0, 1).count() *
                                                     bytes_per_value(values.precision()));
  const std::int64_t layers =
      std::max<std::int64_t>(1, bytes_per_round / std::max<std::int64_t>(1, layer_bytes));
  const std::int64_t rounds = ranks_.reduced((box.extent(axis) + layers - 1) / layers, MPI_MAX);
  for (std::int64_t round = 0; round < rounds; ++round) {
    change([&] {
      const auto done = [&](std::int64_t n) {
        return static_cast<int>(std::min<std::int64_t>(n * layers, box.extent(axis)));
      };
      const Box part =
          box.with_range(axis, box.lower[axis] + done(round), box.lower[axis] + done(round + 1));
      const hdf5::Selection cells(dataset, part.count() > 0 ? part : Box{}, dimensions);
      const Handle transfer(H5Pcreate(H5P_DATASET_XFER));
      if (ranks_.size() > 1) check(H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE));
      check(H5Dwrite(dataset, hdf5::type_of(values.precision()), cells.in_memory, cells.in_file,
                     transfer,
                     static_cast<const char*>(values.data()) + done(round) * layer_bytes));
    });
  }
}

void ParallelFile::finish() {
  change([&] { guard_.check(); });
  change([&] { check(H5Fflush(file_, H5F_SCOPE_GLOBAL)); });
  datasets_.clear();
  change([&] { check(H5Fclose(file_.release())); });
  change([&] { guard_.check(); });
  ranks_.on_root([&] {
    // This gives back the space that was claimed past the end.
    std::filesystem::resize_file(temporary_for(path_),
                                 std::filesystem::file_size(temporary_for(path_)));
    publish(path_);
  });
}

}  // namespace footpoint
