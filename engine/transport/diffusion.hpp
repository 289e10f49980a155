#pragma once

#include "domain/halo_exchange.hpp"

namespace footpoint {

/// The coefficients c₀, c₁, ... of exp(z (x - 1)) in Chebyshev polynomials, as far as they matter
/// at a relative `tolerance`. Their number grows as √z.
std::vector<double> exponential_series(double z, double tolerance);

/// ∂q/∂t = κ ∇²q, with no flux through outer faces or solids. It applies the exponential of the
/// discrete Laplacian, so it is exact in time, bounded and conservative at any step.
class Diffusion {
 public:
  Diffusion(const Domain& domain, HaloExchange& halo, const Solids& solids, bool needed);

  /// Collective. `spread` is κ dt along each axis. The values of `scratch` are lost.
  void apply(const Fields& tracer, const Vec3<double>& spread, const Range& range,
             const Fields& scratch);

 private:
  const Domain& domain_;
  HaloExchange& halo_;
  Solids solids_;
  FieldStorage work_;
};

}  // namespace footpoint
