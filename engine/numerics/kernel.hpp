#pragma once

#include <variant>

#include "numerics/kernels/advect.hpp"
#include "numerics/kernels/combine.hpp"
#include "numerics/kernels/describe_flow.hpp"
#include "numerics/kernels/diffuse.hpp"
#include "numerics/kernels/error_bound.hpp"
#include "numerics/kernels/evaluate.hpp"
#include "numerics/kernels/flow_ghosts.hpp"
#include "numerics/kernels/flow_map.hpp"
#include "numerics/kernels/ghosts.hpp"
#include "numerics/kernels/mass.hpp"
#include "numerics/kernels/measure_flow.hpp"
#include "numerics/kernels/momentum.hpp"
#include "numerics/kernels/multigrid.hpp"
#include "numerics/kernels/near_solids.hpp"
#include "numerics/kernels/pack.hpp"
#include "numerics/kernels/projection.hpp"
#include "numerics/kernels/react.hpp"
#include "numerics/kernels/summarise.hpp"
#include "numerics/kernels/write_velocity.hpp"

namespace footpoint {

/// Every kernel. An entry here is all that a backend needs to run a new one.
using Kernel =
    std::variant<Accelerate, AddDisplacement, AddErrorBound, Advect, AdvectNearSolids,
                 CentreVelocity, CheckFinite, ClearSolids, Combine, CopyBox, CopyGhosts,
                 CorrectMass, Decay, Descend, DiffusionStage, Diverge, Dot, Evaluate, EvaluateForce,
                 FillFlowGhosts, FillInflow, FindLargest, FindSupport, FinishDiffusion,
                 LyapunovExponent, MarkSolids, MeasureFlow, OpenFaces, PackFlow, PackVelocity,
                 Prolong, React, RelaxViscous, Residual, Restrict, SlopeGhosts, Smooth,
                 SubtractFormula, SubtractGradient, SumFaceFlux, Summarise, SurveyFlow, Tabulate,
                 Weigh, WrapGhosts, WriteAndMeasureVelocity, WriteDivergence, WriteVelocity>;

/// A plain kernel is called as `kernel(device, cell)`. A column kernel is called as
/// `kernel.column<Length>(device, first, count)`, for `count <= Length` cells along its axis.
template <class K>
concept ColumnKernel = requires { K::column_axis; };

/// Called with a tally after those arguments. It is launched in the main lane, and its
/// total is in staging memory, at `result`, once that has finished.
template <class K>
concept ReductionKernel = requires { typename K::Result; };

/// May also be called with a Device whose Real is a pack, through `pack` if it has that.
template <class K>
concept PackKernel = K::packs.taken;

template <class K>
concept StreamKernel = K::packs.streams;

/// Runs a kernel of any kind on one cell, or on one pack of them.
template <class Device, class K, class... Total>
FOOTPOINT_INLINE void run_on(const Device& device, const K& kernel, const Index3& cell,
                             Total&... total) {
  if constexpr (ColumnKernel<K>) {
    kernel.template column<1>(device, cell, 1, total...);
  } else {
    kernel(device, cell, total...);
  }
}

/// Calls `launch` with the functor that runs `kernel`, its options made compile-time constants.
template <class Launch>
void visit_kernel(const Kernel& kernel, const Launch& launch) {
  std::visit(
      [&]<class K>(const K& chosen) {
        if constexpr (requires { chosen.specialise(launch); }) {
          chosen.specialise(launch);
        } else {
          launch(chosen);
        }
      },
      kernel);
}

}  // namespace footpoint
