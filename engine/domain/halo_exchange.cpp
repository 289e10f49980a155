#include "domain/halo_exchange.hpp"

#include <algorithm>
#include <cstdlib>

namespace footpoint {
namespace {

/// The cells that take part along `axis`: the ghosts of earlier axes too, which makes the corners.
Box cross_section(const Layout& layout, const Index3& depth, int axis) {
  Box box = layout.interior();
  for (int earlier = 0; earlier < axis; ++earlier) {
    box = box.with_range(earlier, -depth[earlier], layout.cells[earlier] + depth[earlier]);
  }
  return box;
}

/// Whether ghosts along an axis come in messages. For timing them on one rank, the variable makes a
/// rank send its periodic images to itself.
bool is_sent(const Decomposition& decomposition, int axis) {
  static const bool loopback = std::getenv("FOOTPOINT_HALO_LOOPBACK") != nullptr;
  return decomposition.parts()[axis] > 1 || (loopback && decomposition.neighbour(0, axis, 0));
}

/// Between rows, a copy goes on into the padding: part of a 32-byte sector costs more than a whole.
int row_ghosts(const Layout& layout) {
  return std::min((layout.halo[0] + 7) / 8 * 8, (layout.row - layout.cells[0]) / 2);
}

}  // namespace

bool HaloExchange::wraps_itself(int axis) const {
  return domain_.grid().periodic(axis) && !is_sent(domain_.decomposition, axis);
}

int HaloExchange::wrap_depth() const {
  const int depth = row_ghosts(domain_.layout);
  return wraps_itself(0) && 2 * depth <= domain_.layout.cells[0] ? depth : 0;
}

std::int64_t HaloExchange::buffer_values(const Decomposition& decomposition, const Layout& layout) {
  std::int64_t most = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!is_sent(decomposition, axis)) continue;
    const int layers = 2 * std::min(layout.halo[axis], decomposition.thinnest_block(axis));
    most = std::max(most,
                    cross_section(layout, layout.halo, axis).with_range(axis, 0, layers).count());
  }
  return most;
}

HaloExchange::HaloExchange(const Domain& domain, int most_fields)
    : domain_(domain), direct_(domain.backend.is_on_host() || domain.gpu_aware_mpi) {
  const std::size_t bytes = buffer_values(domain.decomposition, domain.layout) * most_fields *
                            bytes_per_value(domain.precision);
  packed_ = Buffer(domain.backend, bytes);
  outgoing_ = Buffer(domain.backend, direct_ ? 0 : bytes, Memory::staging);
  incoming_ = Buffer(domain.backend, bytes, direct_ ? Memory::device : Memory::staging);
}

/// The cells that read no ghost of that axis or a later one; empty if they are too few to be worth
/// it.
Box HaloExchange::inside(const Index3& depth, int first_sent_axis) const {
  constexpr int warp = 32;  // a narrower piece of a row wastes threads
  const Box block = domain_.layout.interior();
  Box box = block;
  for (int axis = first_sent_axis; axis < 3; ++axis) {
    const int margin = axis == 0 ? (depth[0] + warp - 1) / warp * warp : depth[axis];
    box = box.with_range(axis, margin, std::max(margin, block.upper[axis] - margin));
  }
  return 8 * box.count() >= block.count() ? box : Box{};
}

void HaloExchange::fill(const Fields& fields, const Request& request) {
  const int dimensions = domain_.grid().dimensions;
  // On the host, the ends of rows would cost more apart than their messages do.
  int sent = std::max(request.first_axis, domain_.backend.is_on_host() ? 1 : 0);
  while (sent < dimensions && (request.depth[sent] == 0 || !is_sent(domain_.decomposition, sent)))
    ++sent;
  const Box inner = request.work && sent < dimensions ? inside(request.depth, sent) : Box{};
  std::function<void()> meanwhile;
  if (inner.count() == 0) {
    fill_axes(fields, request, request.first_axis, dimensions, meanwhile);
    if (request.work) request.work(domain_.layout.interior());
    return;
  }

  Backend& backend = domain_.backend;
  fill_axes(fields, request, request.first_axis, sent, meanwhile);
  OnLane(backend, Lane::halo)->follow(Lane::main);
  // A device takes the work and lets the host go on. The host itself must send first.
  meanwhile = [&] { request.work(inner); };
  if (!backend.is_on_host()) std::exchange(meanwhile, {})();
  {
    const OnLane lane(backend, Lane::halo);
    fill_axes(fields, request, sent, dimensions, meanwhile);
  }
  backend.follow(Lane::halo);
  domain_.layout.interior().for_each_around(inner, request.work);
}

void HaloExchange::fill_axes(const Fields& fields, const Request& request, int from, int to,
                             std::function<void()>& meanwhile) {
  for (int axis = from; axis < to; ++axis) {
    const int depth = request.depth[axis];
    if (depth == 0) continue;
    if (axis == 1 && to == 3 && request.depth[2] > 0 && wraps_itself(1) && wraps_itself(2)) {
      const WrapGhosts kernel{fields, domain_.block};
      return domain_.backend.launch(kernel, kernel.box());
    }
    fill_outer(fields, axis, request);
    if (!is_sent(domain_.decomposition, axis)) continue;
    // A halo wider than a block takes several rounds, each passing on what the last one brought.
    const int layers = domain_.decomposition.thinnest_block(axis);
    for (int filled = 0; filled < depth; filled += layers) {
      exchange(fields, cross_section(domain_.layout, request.depth, axis), axis, filled,
               std::min(layers, depth - filled), meanwhile);
    }
  }
}

void HaloExchange::fill_outer(const Fields& fields, int axis, const Request& request) {
  if (request.keeps_outer && !domain_.grid().periodic(axis)) return;
  const auto slots = [&](int depth) {
    const auto outer = [&](int side) {
      return wraps_itself(axis) ||
             !domain_.decomposition.neighbour(domain_.ranks.rank(), axis, side);
    };
    return cross_section(domain_.layout, request.depth, axis)
        .with_range(axis, outer(0) ? -depth : 0, outer(1) ? depth : 0);
  };
  const int depth = request.depth[axis];
  domain_.backend.launch(
      CopyGhosts{fields, domain_.block, axis},
      slots(axis == 0 && !domain_.backend.is_on_host() ? row_ghosts(domain_.layout) : depth));
  if (request.outer_faces && !domain_.grid().periodic(axis))
    request.outer_faces(axis, slots(depth));
}

void HaloExchange::exchange(const Fields& fields, const Box& section, int axis, int filled,
                            int depth, std::function<void()>& meanwhile) {
  const auto layers = [&](int from) { return section.with_range(axis, from, from + depth); };
  const int cells = domain_.layout.cells[axis];
  const Box sent[2] = {layers(filled), layers(cells - filled - depth)};
  const Box received[2] = {layers(-filled - depth), layers(cells + filled)};
  const std::size_t bytes = sent[0].count() * fields.count * bytes_per_value(domain_.precision);
  const std::optional<int> neighbour[] = {
      domain_.decomposition.neighbour(domain_.ranks.rank(), axis, 0),
      domain_.decomposition.neighbour(domain_.ranks.rank(), axis, 1)};
  const std::size_t start = neighbour[0] ? 0 : bytes;
  const std::size_t length = (neighbour[1] ? 2 * bytes : bytes) - start;

  Backend& backend = domain_.backend;
  const auto copy = [&](Packing direction, const Box(&boxes)[2], const Buffer& buffer) {
    for (int side = 0; side < 2; ++side) {
      if (neighbour[side])
        backend.launch(CopyBox{direction, fields, boxes[side], buffer.data<char>() + side * bytes},
                       boxes[side]);
    }
  };
  std::vector<MPI_Request> requests;
  // MPI counts are 32-bit, so a larger message goes in pieces. A tag is the side that was sent.
  const auto post = [&](auto begin, const Buffer& buffer, int flip) {
    constexpr std::size_t piece = 1 << 30;
    for (int side = 0; side < 2; ++side) {
      for (std::size_t done = 0; neighbour[side] && done < bytes; done += piece) {
        begin(buffer.data<char>() + side * bytes + done,
              static_cast<int>(std::min(piece, bytes - done)), MPI_BYTE, *neighbour[side],
              side ^ flip, domain_.ranks.handle(), &requests.emplace_back());
      }
    }
  };
  copy(Packing::pack, sent, packed_);
  direct_ ? backend.finish()
          : backend.download(outgoing_.data<char>() + start, packed_.data<char>() + start, length);
  post(MPI_Irecv, incoming_, 1);
  post(MPI_Isend, direct_ ? packed_ : outgoing_, 0);
  if (meanwhile) std::exchange(meanwhile, {})();
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  // The next download in any lane comes after this upload, so nothing need wait for it here.
  if (!direct_)
    backend.start_upload(packed_.data<char>() + start, incoming_.data<char>() + start, length);
  copy(Packing::unpack, received, direct_ ? incoming_ : packed_);
}

}  // namespace footpoint
