#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define FOOTPOINT_INLINE __host__ __device__ __forceinline__
#elif defined(FOOTPOINT_SMALL_CODE)  // for test builds, which it makes several times shorter
#define FOOTPOINT_INLINE inline
#else
#define FOOTPOINT_INLINE [[gnu::always_inline]] inline
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define FOOTPOINT_UNROLL _Pragma("unroll")
#define FOOTPOINT_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(FOOTPOINT_SMALL_CODE)
#define FOOTPOINT_UNROLL
#define FOOTPOINT_NO_UNROLL
#else
#define FOOTPOINT_UNROLL _Pragma("GCC unroll 36")
#define FOOTPOINT_NO_UNROLL
#endif

namespace footpoint {

template <class T>
inline constexpr T largest = std::numeric_limits<T>::max();

/// a·b + c. Implicit contraction is off in every build, so that unrolled, vector and remainder
/// loops round alike; this is the one place that fuses.
template <class Real>
FOOTPOINT_INLINE Real multiply_add(Real a, Real b, Real c) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__FP_FAST_FMA)
  return std::fma(a, b, c);
#else
  return a * b + c;
#endif
}

template <class T>
FOOTPOINT_INLINE T lesser(T a, T b) {
#ifdef __CUDA_ARCH__
  return ::min(a, b);
#else
  return b < a ? b : a;
#endif
}

template <class T>
FOOTPOINT_INLINE T greater(T a, T b) {
#ifdef __CUDA_ARCH__
  return ::max(a, b);
#else
  return a < b ? b : a;
#endif
}

template <class T>
FOOTPOINT_INLINE T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class Real>
FOOTPOINT_INLINE bool is_finite(Real value) {
  return std::fabs(value) <= largest<Real>;
}

/// Hides from the GPU compiler that `value` is the same in each pass of a loop. It would otherwise
/// keep everything computed from it in registers, and run out of them.
template <class T>
FOOTPOINT_INLINE void recompute_from([[maybe_unused]] T& value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, unsigned>) asm volatile("" : "+r"(value));
  if constexpr (std::is_same_v<T, float>) asm volatile("" : "+f"(value));
  if constexpr (std::is_same_v<T, double>) asm volatile("" : "+d"(value));
#endif
}

/// Makes the GPU compiler load values again, where keeping them for a rare branch costs registers.
FOOTPOINT_INLINE void forget_loads() {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
#endif
}

/// std::bit_cast for device code.
template <class To, class From>
FOOTPOINT_INLINE To bits_as(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  memcpy(static_cast<void*>(&result), &value, sizeof(To));
  return result;
}

}  // namespace footpoint
