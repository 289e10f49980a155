#pragma once

#include "domain/domain.hpp"
#include "picture/figure.hpp"

namespace footpoint {

/// Collective. The largest difference of two fields along z. A pixel of a large grid takes the
/// largest of its cells too, so that none is hidden. Solid cells are NaN in `first`.
Figure difference_figure(const Domain& domain, const HostField& first, const HostField& second);

}  // namespace footpoint
