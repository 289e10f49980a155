#include "launch.hpp"

namespace footpoint::portable {

const int kernel_register_bytes = register_bytes;

void launch_on(const ArrayDevice<float>& device, const Kernel& kernel, const Box& box) {
  visit_kernel(kernel, [&](const auto& functor) { launch_functor(device, functor, box); });
}

}  // namespace footpoint::portable
