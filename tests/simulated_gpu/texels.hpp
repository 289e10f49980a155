#pragma once

#include <array>
#include <stdexcept>
#include <vector>

#include "numerics/limiter.hpp"

namespace simulated_gpu {

using footpoint::Index3;
using footpoint::Vec3;

/// A 3D array of 8-byte texels, which start as junk.
struct Texels {
  using Texel = std::array<std::int16_t, 4>;

  explicit Texels(const Index3& extent)
      : box{{}, extent}, values(box.count(), {32767, 32767, 32767, 32767}) {}

  Texel& at(const Index3& place) {
    if (!box.contains(place)) throw std::out_of_range("a write outside a surface");
    return values[box.number_of(place)];
  }

  footpoint::Box box;
  std::vector<Texel> values;
};

/// Clamps at the edges, and filters with weights of 8 bits.
struct Texture {
  const Texels::Texel& clamped(Index3 place) const {
    for (int axis = 0; axis < 3; ++axis)
      place[axis] = footpoint::clamped(place[axis], 0, texels->box.upper[axis] - 1);
    return texels->values[texels->box.number_of(place)];
  }

  [[gnu::noinline]] Texels::Texel nearest(const Vec3<float>& at) const {
    return clamped({static_cast<int>(at[0]), static_cast<int>(at[1]), static_cast<int>(at[2])});
  }

  [[gnu::noinline]] std::array<float, 4> normalised(const Vec3<float>& at) const {
    Index3 fixed;
    for (int axis = 0; axis < 3; ++axis)
      fixed[axis] = static_cast<int>(
          std::floor(filtered ? at[axis] * 256 - 127.5F : 256 * std::floor(at[axis])));
    std::array<std::int64_t, 4> sum{};
    for (int corner = 0; corner < (filtered ? 8 : 1); ++corner) {
      Index3 place = footpoint::corner_numbered(corner);
      std::int64_t weight = 1;
      for (int axis = 0; axis < 3; ++axis) {
        weight *= place[axis] == 1 ? fixed[axis] & 255 : 256 - (fixed[axis] & 255);
        place[axis] += fixed[axis] >> 8;
      }
      const Texels::Texel& texel = clamped(place);
      for (int n = 0; n < 3; ++n) sum[n] += weight * texel[n];
    }
    const auto share = [&](int n) {
      return static_cast<float>(static_cast<double>(sum[n]) / (32767.0 * (1 << 24)));
    };
    return {share(0), share(1), share(2), 0};
  }

  Texels* texels;
  bool filtered;
};

}  // namespace simulated_gpu
