#include "domain/halo_exchange.hpp"

#include <algorithm>

namespace footpoint {
namespace {

/// The cells that take part along `axis`: the ghosts of earlier axes too, which makes the corners.
Box cross_section(const Layout& layout, int axis) {
  Box box = layout.interior();
  for (int earlier = 0; earlier < axis; ++earlier) {
    box = box.with_range(earlier, layout.padded().lower[earlier], layout.padded().upper[earlier]);
  }
  return box;
}

int layers_per_round(const Decomposition& decomposition, const Layout& layout, int axis) {
  return std::min(layout.halo[axis], decomposition.thinnest_block(axis));
}

/// Between rows, a copy goes on into the padding: part of a 32-byte sector costs more than a whole.
int row_ghosts(const Layout& layout) {
  return std::min((layout.halo[0] + 7) / 8 * 8, (layout.row - layout.cells[0]) / 2);
}

}  // namespace

bool HaloExchange::wraps_itself(int axis) const {
  return domain_.grid().periodic(axis) && domain_.decomposition.parts()[axis] == 1;
}

int HaloExchange::wrap_depth() const {
  const int depth = row_ghosts(domain_.layout);
  return wraps_itself(0) && 2 * depth <= domain_.layout.cells[0] ? depth : 0;
}

std::int64_t HaloExchange::buffer_values(const Decomposition& decomposition, const Layout& layout) {
  std::int64_t most = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (decomposition.parts()[axis] == 1) continue;
    const int layers = 2 * layers_per_round(decomposition, layout, axis);
    most = std::max(most, cross_section(layout, axis).with_range(axis, 0, layers).count());
  }
  return most;
}

HaloExchange::HaloExchange(const Domain& domain, int most_fields) : domain_(domain) {
  const std::size_t bytes = buffer_values(domain.decomposition, domain.layout) * most_fields *
                            bytes_per_value(domain.precision);
  packed_ = Buffer(domain.backend, bytes);
  outgoing_ = Buffer(domain.backend, bytes, Memory::staging);
  incoming_ = Buffer(domain.backend, bytes, Memory::staging);
}

void HaloExchange::fill(const Fields& fields, const OuterFaces& outer_faces, int first_axis) {
  for (int axis = first_axis; axis < domain_.grid().dimensions; ++axis) {
    if (axis == 1 && domain_.grid().dimensions == 3 && wraps_itself(1) && wraps_itself(2)) {
      const WrapGhosts kernel{fields, domain_.block};
      return domain_.backend.launch(kernel, kernel.box());
    }
    fill_outer(fields, axis, outer_faces);
    if (domain_.decomposition.parts()[axis] == 1) continue;
    // A halo wider than a block takes several rounds, each passing on what the last one brought.
    const int halo = domain_.layout.halo[axis];
    const int layers = layers_per_round(domain_.decomposition, domain_.layout, axis);
    for (int filled = 0; filled < halo; filled += layers) {
      exchange(fields, axis, filled, std::min(layers, halo - filled));
    }
  }
}

void HaloExchange::fill_outer(const Fields& fields, int axis, const OuterFaces& outer_faces) {
  const int rank = domain_.ranks.rank();
  const int halo = domain_.layout.halo[axis];
  const auto slots = [&](int depth, const auto& wanted) {
    return cross_section(domain_.layout, axis)
        .with_range(axis, wanted(0) ? -depth : 0, wanted(1) ? depth : 0);
  };
  const auto outer = [&](int side) {
    return domain_.decomposition.neighbour(rank, axis, side).value_or(rank) == rank;
  };
  const int depth = axis == 0 ? row_ghosts(domain_.layout) : halo;
  domain_.backend.launch(CopyGhosts{fields, domain_.block, axis}, slots(depth, outer));

  if (outer_faces && !domain_.grid().periodic(axis)) outer_faces(axis, slots(halo, outer));
}

void HaloExchange::exchange(const Fields& fields, int axis, int filled, int depth) {
  const Box section = cross_section(domain_.layout, axis);
  const auto layers = [&](int from) { return section.with_range(axis, from, from + depth); };
  const int cells = domain_.layout.cells[axis];
  const Box sent[2] = {layers(filled), layers(cells - filled - depth)};
  const Box received[2] = {layers(-filled - depth), layers(cells + filled)};
  const std::size_t bytes = sent[0].count() * fields.count * bytes_per_value(domain_.precision);

  Backend& backend = domain_.backend;
  std::optional<int> neighbour[2];
  std::vector<MPI_Request> requests;
  // MPI counts are 32-bit, so a larger message goes in pieces.
  const auto post = [&](auto start, const Buffer& buffer, int side, int tag) {
    constexpr std::size_t piece = 1 << 30;
    for (std::size_t done = 0; done < bytes; done += piece) {
      start(buffer.data<char>() + side * bytes + done,
            static_cast<int>(std::min(piece, bytes - done)), MPI_BYTE, *neighbour[side], tag,
            domain_.ranks.handle(), &requests.emplace_back());
    }
  };
  for (int side = 0; side < 2; ++side) {
    neighbour[side] = domain_.decomposition.neighbour(domain_.ranks.rank(), axis, side);
    if (!neighbour[side]) continue;
    post(MPI_Irecv, incoming_, side, 1 - side);
    backend.launch(CopyBox{Packing::pack, fields, sent[side], packed_.data<char>() + side * bytes},
                   sent[side]);
  }
  const std::size_t start = neighbour[0] ? 0 : bytes;
  const std::size_t length = (neighbour[1] ? 2 * bytes : bytes) - start;
  backend.download(outgoing_.data<char>() + start, packed_.data<char>() + start, length);
  for (int side = 0; side < 2; ++side) {
    if (neighbour[side]) post(MPI_Isend, outgoing_, side, side);
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  backend.upload(packed_.data<char>() + start, incoming_.data<char>() + start, length);
  for (int side = 0; side < 2; ++side) {
    if (!neighbour[side]) continue;
    backend.launch(
        CopyBox{Packing::unpack, fields, received[side], packed_.data<char>() + side * bytes},
        received[side]);
  }
}

}  // namespace footpoint
