#pragma once

#include "flow/boundaries.hpp"

namespace footpoint {

/// The viscous term of one step: a share 1 - θ of it is explicit, and the rest implicit.
class Viscosity {
 public:
  /// Throws on every rank if the solve would take too long.
  Viscosity(const Domain& domain, const FlowSpec& spec, const Solids& solids, double dt,
            double implicit_share);

  /// With θ = ½ the finest modes would ring for many steps. This rises to 1 as `spread`, ν dt,
  /// nears the square of the grid's width. The excess is of order dt, so the second order stays.
  static double least_implicit_share(const Grid& grid, double spread);

  bool acts() const { return iterations_ > 0; }
  /// (1 - θ) ν dt / spacing²
  const Vec3<double>& explicit_spread() const { return explicit_spread_; }

  /// Solves u - θ ν dt ∇²u = given by Chebyshev iteration. The operator's spectrum is known, so the
  /// iterations are counted beforehand and need no sums.
  /// Collective. The values of `scratch` are lost.
  void solve(const Fields& given, const Fields& to, const Fields& scratch, int component,
             const FlowBoundaries& boundaries, double time) const;

 private:
  const Domain& domain_;
  RelaxViscous kernel_;
  Vec3<double> explicit_spread_;

  double contraction_ = 0;  ///< of a plain iteration
  int iterations_ = 0;
};

}  // namespace footpoint
