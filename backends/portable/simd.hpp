#pragma once

#include <bit>

#include "numerics/packs.hpp"

#ifdef __AVX__
#include <immintrin.h>
#endif

namespace footpoint::portable {

#ifdef __AVX512F__
inline constexpr int register_bytes = 64;
#elif defined(__AVX2__)
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

/// A pack (see numerics/packs.hpp) on the compiler's vector types. A mask is a pack of 0 and -1.
template <class T, int Width>
struct Simd {
  static constexpr int width = Width;
  static constexpr int spacing = 1;
  using Number = T;
  template <class Other>
  using Like = Simd<Other, Width>;
  using Mask = Like<std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
  using Vector [[gnu::vector_size(sizeof(T) * Width)]] = T;

  Vector lanes;

  Simd() = default;
  template <class Other>
    requires std::is_arithmetic_v<Other>
  FOOTPOINT_INLINE Simd(Other value) : lanes(static_cast<T>(value) - Vector{}) {}
  template <class Other>
  FOOTPOINT_INLINE explicit Simd(const Like<Other>& other)
      : lanes(__builtin_convertvector(other.lanes, Vector)) {}

  template <class Bits>
  FOOTPOINT_INLINE static Simd from(const Bits& bits) {
    Simd result;
    result.lanes = reinterpret_cast<Vector>(bits);
    return result;
  }

  FOOTPOINT_INLINE static Simd load(const T* first) {
    Simd result;
    std::memcpy(&result.lanes, first, sizeof(Vector));
    return result;
  }

  /// Typed, as a memcpy would make the compiler read every pointer and size again.
  FOOTPOINT_INLINE void store(T* first) const {
    using Unaligned [[gnu::vector_size(sizeof(Vector)), gnu::aligned(alignof(T))]] = T;
    *reinterpret_cast<Unaligned*>(first) = lanes;
  }

  template <class Of>
  FOOTPOINT_INLINE static Simd generate(const Of& of) {
    T values[Width];
    for (int lane = 0; lane < Width; ++lane) values[lane] = of(lane);
    return load(values);
  }

  FOOTPOINT_INLINE T operator[](int lane) const { return lanes[lane]; }

#define FOOTPOINT_OPERATOR(Result, op) \
  FOOTPOINT_FRIEND Result operator op(Simd a, Simd b) { return Result::from(a.lanes op b.lanes); }
#define FOOTPOINT_FRIEND [[gnu::always_inline]] friend
  FOOTPOINT_OPERATOR(Simd, +)
  FOOTPOINT_OPERATOR(Simd, -)
  FOOTPOINT_OPERATOR(Simd, *)
  FOOTPOINT_OPERATOR(Simd, /)
  FOOTPOINT_OPERATOR(Simd, &)
  FOOTPOINT_OPERATOR(Simd, |)
  FOOTPOINT_OPERATOR(Mask, <)
  FOOTPOINT_OPERATOR(Mask, <=)
  FOOTPOINT_OPERATOR(Mask, >)
  FOOTPOINT_OPERATOR(Mask, >=)
  FOOTPOINT_OPERATOR(Mask, ==)
  FOOTPOINT_OPERATOR(Mask, !=)

  FOOTPOINT_FRIEND Simd operator-(Simd a) { return from(-a.lanes); }
  FOOTPOINT_FRIEND Simd& operator+=(Simd& a, Simd b) { return a = a + b; }
  FOOTPOINT_FRIEND Simd& operator*=(Simd& a, Simd b) { return a = a * b; }
  FOOTPOINT_FRIEND Simd& operator/=(Simd& a, Simd b) { return a = a / b; }

  FOOTPOINT_FRIEND Simd lesser(Simd a, Simd b) {
    return from(b.lanes < a.lanes ? b.lanes : a.lanes);
  }
  FOOTPOINT_FRIEND Simd greater(Simd a, Simd b) {
    return from(a.lanes < b.lanes ? b.lanes : a.lanes);
  }
  FOOTPOINT_FRIEND Simd absolute(Simd a) {
    return from((Mask::from(a.lanes) & largest<typename Mask::Number>).lanes);
  }
  FOOTPOINT_FRIEND Mask is_finite(Simd a) { return absolute(a) <= largest<T>; }

  template <class Other>
  FOOTPOINT_FRIEND Simd select(Like<Other> condition, Simd a, Simd b) {
    return from(Mask(condition).lanes < 0 ? a.lanes : b.lanes);
  }

  /// The compiler turns this loop into one instruction.

  FOOTPOINT_FRIEND Simd rounded_down(Simd a) {
    Simd result;
    FOOTPOINT_UNROLL
    for (int n = 0; n < Width; ++n) result.lanes[n] = std::floor(a.lanes[n]);
    return result;
  }

  FOOTPOINT_FRIEND Simd multiply_add(Simd a, Simd b, Simd c) {
#if defined(__FMA__) && defined(__AVX2__)
    constexpr bool single = sizeof(T) == 4;
    if constexpr (sizeof(Vector) == 16 && single)
      return from(_mm_fmadd_ps(a.lanes, b.lanes, c.lanes));
    else if constexpr (sizeof(Vector) == 32 && single)
      return from(_mm256_fmadd_ps(a.lanes, b.lanes, c.lanes));
    else if constexpr (sizeof(Vector) == 32)
      return from(_mm256_fmadd_pd(a.lanes, b.lanes, c.lanes));
    else if constexpr (single)
      return from(_mm512_fmadd_ps(a.lanes, b.lanes, c.lanes));
    else
      return from(_mm512_fmadd_pd(a.lanes, b.lanes, c.lanes));
#else
    return generate([&](int n) { return footpoint::multiply_add(a[n], b[n], c[n]); });
#endif
  }

  /// Of a mask: bit n is lane n.
  FOOTPOINT_INLINE unsigned bits() const {
#ifdef __AVX512DQ__
    if constexpr (sizeof(Vector) == 64) {
      const auto raw = reinterpret_cast<__m512i>(lanes);
      return sizeof(T) == 4 ? _mm512_movepi32_mask(raw) : _mm512_movepi64_mask(raw);
    }
#endif
#ifdef __AVX__
    if constexpr (sizeof(Vector) == 32) {
      const auto raw = reinterpret_cast<__m256>(lanes);
      return sizeof(T) == 4 ? _mm256_movemask_ps(raw) : _mm256_movemask_pd(_mm256_castps_pd(raw));
    } else if constexpr (sizeof(Vector) == 16 && sizeof(T) == 4) {
      return _mm_movemask_ps(reinterpret_cast<__m128>(lanes));
    }
#endif
    unsigned result = 0;
    for (int n = 0; n < Width; ++n) result |= lanes[n] & 1U << n;
    return result;
  }

  FOOTPOINT_FRIEND bool any(Simd mask) { return mask.bits() != 0; }
  FOOTPOINT_FRIEND bool all(Simd mask) { return mask.bits() == (1U << Width) - 1; }

  template <class Use>
  FOOTPOINT_FRIEND auto at_distance(Simd distance, const Use& use) {
    decltype(use(0)) result{};
    for (unsigned left = (1U << Width) - 1; left != 0;) {
      const int shared = distance[std::countr_zero(left)];
      const Mask sharing = distance == shared;
      result = select(sharing, use(shared), result);
      left &= ~sharing.bits();
    }
    return result;
  }
#undef FOOTPOINT_FRIEND
#undef FOOTPOINT_OPERATOR
};

}  // namespace footpoint::portable
