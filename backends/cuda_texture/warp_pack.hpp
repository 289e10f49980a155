#pragma once

#include "numerics/packs.hpp"

namespace footpoint::cuda {

inline constexpr int warp_size = 32;

/// A pack (see numerics/packs.hpp) of cells that lie a warp apart, so each load of a warp is
/// contiguous. The cells share their index arithmetic, and their loads are in flight together.
template <class T, int Width>
struct WarpPack {
  static constexpr int width = Width;
  static constexpr int spacing = warp_size;
  using Number = T;
  template <class Other>
  using Like = WarpPack<Other, Width>;
  using Mask = Like<bool>;

  T lanes[Width];

  WarpPack() = default;
  template <class Other>
    requires std::is_arithmetic_v<Other>
  FOOTPOINT_INLINE WarpPack(Other value)
      : WarpPack(generate([&](int /*lane*/) { return value; })) {}
  template <class Other>
  FOOTPOINT_INLINE explicit WarpPack(const Like<Other>& other)
      : WarpPack(generate([&](int n) { return other[n]; })) {}

  template <class Of>
  FOOTPOINT_INLINE static WarpPack generate(const Of& of) {
    WarpPack result;
    FOOTPOINT_UNROLL
    for (int n = 0; n < Width; ++n) result.lanes[n] = static_cast<T>(of(n));
    return result;
  }

  FOOTPOINT_INLINE static WarpPack load(const T* first) {
    return generate([&](int n) { return first[n * spacing]; });
  }

  FOOTPOINT_INLINE void store(T* first) const {
    FOOTPOINT_UNROLL
    for (int n = 0; n < Width; ++n) first[n * spacing] = lanes[n];
  }

  FOOTPOINT_INLINE T operator[](int lane) const { return lanes[lane]; }

#define FOOTPOINT_LANEWISE(Result, signature, lane)       \
  FOOTPOINT_INLINE friend Result signature {              \
    return Result::generate([&](int n) { return lane; }); \
  }
#define FOOTPOINT_OPERATOR(Result, op) \
  FOOTPOINT_LANEWISE(Result, operator op(WarpPack a, WarpPack b), a[n] op b[n])
  FOOTPOINT_OPERATOR(WarpPack, +)
  FOOTPOINT_OPERATOR(WarpPack, -)
  FOOTPOINT_OPERATOR(WarpPack, *)
  FOOTPOINT_OPERATOR(WarpPack, /)
  FOOTPOINT_OPERATOR(WarpPack, &)
  FOOTPOINT_OPERATOR(WarpPack, |)
  FOOTPOINT_OPERATOR(Mask, <)
  FOOTPOINT_OPERATOR(Mask, >)
  FOOTPOINT_OPERATOR(Mask, ==)
  FOOTPOINT_LANEWISE(WarpPack, operator-(WarpPack a), -a[n])
  FOOTPOINT_LANEWISE(WarpPack, absolute(WarpPack a), footpoint::absolute(a[n]))
  FOOTPOINT_LANEWISE(WarpPack, lesser(WarpPack a, WarpPack b), footpoint::lesser(a[n], b[n]))
  FOOTPOINT_LANEWISE(WarpPack, greater(WarpPack a, WarpPack b), footpoint::greater(a[n], b[n]))
  FOOTPOINT_LANEWISE(WarpPack, select(Mask pick, WarpPack a, WarpPack b), pick[n] ? a[n] : b[n])
  FOOTPOINT_LANEWISE(WarpPack, multiply_add(WarpPack a, WarpPack b, WarpPack c),
                     footpoint::multiply_add(a[n], b[n], c[n]))
#undef FOOTPOINT_OPERATOR
#undef FOOTPOINT_LANEWISE

  FOOTPOINT_INLINE WarpPack& operator+=(WarpPack other) { return *this = *this + other; }
  FOOTPOINT_INLINE WarpPack& operator*=(WarpPack other) { return *this = *this * other; }
};

/// The Device of a kernel that streams, which needs no velocity.
template <class Device, int Width>
struct PackedDevice {
  using Real = WarpPack<typename Device::Real, Width>;
};

}  // namespace footpoint::cuda
