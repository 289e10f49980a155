#include "flow/boundaries.hpp"

namespace footpoint {

FlowBoundaries::FlowBoundaries(const Domain& domain, const FlowSpec& spec, HaloExchange& halo,
                               const Solids& solids)
    : domain_(domain), spec_(spec), halo_(halo), solids_(solids) {
  for (int face = 0; face < 6; ++face) {
    for (int n = 0; n < 3; ++n) {
      const Expression& given = spec.faces[face / 2][face % 2].velocity[n];
      if (!given.is_zero())
        code_[face / 2][face % 2][n] = Buffer::holding<Instruction>(domain.backend, given.code());
    }
  }
}

void FlowBoundaries::fill(const Fields& field, int component, const Request& request) const {
  const Block& block = domain_.block;
  const Grid& grid = block.grid;
  Index3 depth = domain_.layout.halo;
  for (int axis = 0; request.depth > 0 && axis < grid.dimensions; ++axis)
    depth[axis] = request.depth;
  // A mirror image may lie on another rank, so all messages come first.
  halo_.fill(field, {.depth = depth, .keeps_outer = true});

  const Box reach{{-depth[0], -depth[1], -depth[2]}, shifted(block.cells, depth)};
  for (int face = 0; face < 2 * grid.dimensions; ++face) {
    const int axis = face / 2;
    const int side = face % 2;
    const int from = side == 0 ? reach.lower[axis] : grid.cells[axis] - block.first[axis];
    const int to = side == 0 ? (component == axis ? 1 : 0) - block.first[axis] : reach.upper[axis];
    if (grid.periodic(axis) || from >= to) continue;
    const FlowBoundary& boundary = spec_.faces[axis][side];
    const Instruction* code = code_[axis][side][component].data<Instruction>();

    const Program given{code, code != nullptr ? boundary.velocity[component].program().length : 0};
    domain_.backend.launch(
        FillFlowGhosts{field, block, domain_.tables.rulers(), solids_, component, axis, side,
                       boundary.kind, given, request.time, request.is_carried, request.pressure,
                       request.duration / grid.spacing[axis]},
        reach.with_range(axis, from, to));
  }
}

Box FlowBoundaries::projected_cells() const {
  const Block& block = domain_.block;
  Box box = domain_.layout.interior();
  for (int axis = 0; axis < block.grid.dimensions; ++axis) {
    const auto layers = [&](int side) {
      return spec_.faces[axis][side].kind == FlowFace::outflow ? 1 : 0;
    };
    const int from = std::max(0, layers(0) - block.first[axis]);
    const int to =
        std::min(box.upper[axis], block.grid.cells[axis] - layers(1) - block.first[axis]);
    box = box.with_range(axis, from, std::max(from, to));
  }
  return box;
}

}  // namespace footpoint
