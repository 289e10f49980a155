#pragma once

#include "device.hpp"
#include "numerics/kernel.hpp"

#if !defined(__CUDACC__) && !defined(__HIPCC__)
#include "simd.hpp"
#define FOOTPOINT_HAS_PACKS
#endif

namespace footpoint::portable {

/// The copies are on the stack, where no store can alias them, so they stay in registers.
template <class Device, class K, class... Total>
KOKKOS_INLINE_FUNCTION void run_singly(const Device device, const K kernel, Index3 cell, int count,
                                       Total&... total) {
  for (int n = 0; n < count; ++n, ++cell[0]) run_on(device, kernel, cell, total...);
}

template <class Device, class K, class... Total>
KOKKOS_INLINE_FUNCTION void run_row(const Device& device, const K& kernel, const Index3& first,
                                    int count, Total&... total) {
  run_singly(device, kernel, first, count, total...);
}

#ifndef FOOTPOINT_HAS_PACKS

inline constexpr int register_bytes = 0;

#else

template <class Device, class K, class... Total>
[[gnu::noinline]] void run_leftovers(const Device& device, const K& kernel, const Index3& first,
                                     int count, Total&... total) {
  run_singly(device, kernel, first, count, total...);
}

/// Paths end in scattered rows, which the processor's own prefetcher cannot foresee. So the layer
/// that the sweep will reach next is asked for in order.
template <class Real>
FOOTPOINT_INLINE void prefetch_ahead(const Fields& fields, const Index3& cell, int layers) {
  const Layout& layout = fields.layout;
  const int ahead =
      layout.plane == 0 ? (layers + 1) * layout.row : layers * layout.plane + 2 * layout.row;
  for (int n = 0; n < fields.count; ++n) __builtin_prefetch(fields.at<Real>(cell, n) + ahead, 0, 2);
}

/// Traces a stretch of the row and then interpolates it. Each loop alone fits the registers, and a
/// mispredicted branch in the second need not wait for a path.
template <class Real, std::derived_from<Advect> K>
[[gnu::flatten]] void run_row(const ArrayDevice<Real>& device, const K& kernel, const Index3& first,
                              int count) {
  constexpr int width = register_bytes / sizeof(Real);
  constexpr int stretch = 8;  // packs
  if (count < width) return run_leftovers(device, kernel, first, count);
  const ArrayDevice<Simd<Real, width> > packed{{device.velocity}};
  const K local = kernel;
  const int layers = local.from.layout.halo[K::column_axis];
  for (int done = 0; done < count; done += stretch * width) {
    const int packs = lesser(stretch, (count - done + width - 1) / width);
    const auto cell = [&](int n) {
      return shifted(first, {lesser(done + n * width, count - width), 0, 0});
    };
    Simd<int, width> corner[stretch];
    Vec3<Simd<Real, width> > fraction[stretch];
    for (int n = 0; n < packs; ++n) {
      prefetch_ahead<Real>(local.from, cell(n), layers);
      if (!local.motion.refinement.any())
        prefetch_ahead<Real>(packed.velocity, cell(n), (layers + 1) / 2);
      Vec3<Simd<Real, width> > offset[1];
      local.depart(packed, cell(n), 1, offset);
      const auto foot = split<K::column_axis + 1>(offset[0]);
      corner[n] = local.from.layout.distance(foot.whole);
      fraction[n] = foot.fraction;
    }
    for (int n = 0; n < packs; ++n) {
      if (!local.arrive_at(cell(n), corner[n], fraction[n]))
        run_leftovers(device, kernel, cell(n), width);
    }
  }
}

/// False if the kernel needs these cells one at a time.
template <class Device, class K, class... Total>
FOOTPOINT_INLINE bool run_pack(const Device& packed, const K& kernel, const Index3& cell,
                               Total&... tally) {
  if constexpr (requires { kernel.pack(packed, cell, tally...); }) {
    return kernel.pack(packed, cell, tally...);
  } else {
    run_on(packed, kernel, cell, tally...);
    return true;
  }
}

template <class Real, PackKernel K, class... Total>
[[gnu::flatten]] void run_row(const ArrayDevice<Real>& device, const K& kernel, const Index3& first,
                              int count, Total&... total) {
  constexpr int width = register_bytes / (K::packs.wide ? sizeof(double) : sizeof(Real));
  const ArrayDevice<Simd<Real, width> > packed{{device.velocity}};
  const K local = kernel;
  const auto cell = [&](int n) { return shifted(first, {n, 0, 0}); };
  const int covered = K::packs.repeatable && count >= width ? count : count / width * width;
  if constexpr (ReductionKernel<K>) {
    Tally<K::Result::sums, K::Result::maxima, Simd<double, width> > tally;
    for (int n = 0; n < covered; n += width) {
      const Index3 start = cell(K::packs.repeatable ? lesser(n, count - width) : n);
      if (!run_pack(packed, local, start, tally))
        run_leftovers(device, kernel, start, width, total...);
    }
    for (int lane = 0; lane < width; ++lane) ((total += tally.in_lane(lane)), ...);
  } else {
    for (int n = 0; n < covered; n += width) {
      const Index3 start = cell(lesser(n, count - width));
      if (!run_pack(packed, local, start)) run_leftovers(device, kernel, start, width);
    }
  }
  if (covered < count) run_leftovers(device, kernel, cell(covered), count - covered, total...);
}

#endif

}  // namespace footpoint::portable
