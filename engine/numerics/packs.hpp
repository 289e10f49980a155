#pragma once

#include "numerics/box.hpp"

// A kernel's value is a number, or a backend's pack of the numbers of some cells along x, `spacing`
// apart. These are the operations that need a name to work on both. A pack overloads them, and must
// give in each of its lanes the bits that the number would.

namespace footpoint {

template <class Value>
concept Pack = requires { Value::width; };

template <class Value>
struct PackTraits {
  using Number = Value;
  template <class T>
  using Like = T;
};

template <Pack Value>
struct PackTraits<Value> {
  using Number = typename Value::Number;
  template <class T>
  using Like = typename Value::template Like<T>;
};

template <class Value>
using Number = typename PackTraits<Value>::Number;

/// As many of T as a Value has numbers.
template <class Value, class T>
using Like = typename PackTraits<Value>::template Like<T>;

template <class Value>
using Condition = decltype(Value{} < Value{});

template <class T>
FOOTPOINT_INLINE T select(bool condition, T a, T b) {
  return condition ? a : b;
}
FOOTPOINT_INLINE bool any(bool condition) { return condition; }
FOOTPOINT_INLINE bool all(bool condition) { return condition; }

template <class Real>
FOOTPOINT_INLINE Real absolute(Real value) {
  return std::fabs(value);
}

template <class Real>
FOOTPOINT_INLINE Real rounded_down(Real value) {
  return std::floor(value);
}

template <class Value, class T>
FOOTPOINT_INLINE Value load(const T* first) {
  if constexpr (Pack<Value>) {
    return Value(Like<Value, T>::load(first));
  } else {
    return *first;
  }
}

template <class Value>
FOOTPOINT_INLINE void put(Number<Value>* first, Value value) {
  if constexpr (Pack<Value>) {
    value.store(first);
  } else {
    *first = value;
  }
}

/// `of(cell)` for each cell of a Value, one at a time.
template <class Value, class Of>
FOOTPOINT_INLINE Value of_each_cell(const Index3& first, const Of& of) {
  if constexpr (Pack<Value>) {
    return Value::generate(
        [&](int lane) { return of(Index3{first[0] + lane * Value::spacing, first[1], first[2]}); });
  } else {
    return of(first);
  }
}

/// `function` of each number in a Value. It is called once if they are all the same.
template <class Value, class Function>
FOOTPOINT_INLINE Value of_each(const Value& value, const Function& function) {
  if constexpr (Pack<Value>) {
    if (all(value == value[0])) return function(value[0]);
    return Value::generate([&](int lane) { return function(value[lane]); });
  } else {
    return function(value);
  }
}

/// `use(distance)`. A pack calls it for each distance that its lanes hold, and each lane keeps the
/// result of its own. Neighbours mostly move alike, so this beats gathering each lane's values.
template <class Use>
FOOTPOINT_INLINE auto at_distance(int distance, const Use& use) {
  return use(distance);
}

template <class Mask, class T>
FOOTPOINT_INLINE Vec3<T> select(const Mask& condition, const Vec3<T>& a, const Vec3<T>& b)
  requires Pack<T>
{
  return {select(condition, a[0], b[0]), select(condition, a[1], b[1]),
          select(condition, a[2], b[2])};
}

/// How a kernel takes packs. If some must be taken cell by cell, it has `bool pack(device, first)`,
/// which returns false for those.
struct Packs {
  bool wide = false;        ///< it works in double, so fewer cells fill a register
  bool repeatable = false;  ///< a cell may be taken twice
  bool taken = true;
  bool streams = false;  ///< it is light work on fields alone, so packs pay on a GPU too
};

}  // namespace footpoint
