#pragma once

#include <type_traits>

namespace footpoint {

/// Calls `use` with whichever of the options equals `value`, as a compile-time constant.
template <int... Options, class Use>
void with_constant(int value, const Use& use) {
  ((value == Options ? use(std::integral_constant<int, Options>{}) : void()), ...);
}

}  // namespace footpoint
