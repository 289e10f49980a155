#include "launch.hpp"

namespace footpoint::portable {

void launch_on(const ArrayDevice<double>& device, const Kernel& kernel, const Box& box) {
  visit_kernel(kernel, [&](const auto& functor) { launch_functor(device, functor, box); });
}

}  // namespace footpoint::portable
