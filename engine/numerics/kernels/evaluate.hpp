#pragma once

#include "numerics/fault.hpp"
#include "numerics/fields.hpp"
#include "numerics/formula.hpp"
#include "numerics/metrics.hpp"
#include "numerics/solids.hpp"

namespace footpoint {

/// What one table of a formula holds.
struct TableRecipe {
  Program program;
  int axis = 0;
};

/// Fills the tables of a formula. Runs over (entry, table, 0).
struct Tabulate {
  const TableRecipe* recipes = nullptr;
  double* tables = nullptr;
  int table_length = 0;
  Block block;
  Vec3<Ruler> rulers;
  double time = 0;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& entry) const {
    const TableRecipe recipe = recipes[entry[1]];
    const double place = rulers[recipe.axis].at(block.global_index(recipe.axis, entry[0]));
    tables[std::int64_t{entry[1]} * table_length + entry[0]] =
        run_program<double>(recipe.program, Event{place, place, place, time});
  }
};

/// Sets a field to a formula.
struct Evaluate {
  static constexpr Packs packs{.wide = true, .repeatable = true};

  Formula formula;
  Fields field;
  int dimensions = 3;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    put(field.at<Real>(cell), static_cast<Real>(formula.at<Like<Real, double>>(cell, dimensions)));
  }
};

/// Writes a field minus a formula to a dense buffer.
struct SubtractFormula {
  Fields field;
  Formula formula;
  void* buffer = nullptr;
  int dimensions = 3;
  Solids solids;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& /*device*/, const Index3& cell) const {
    using Real = typename Device::Real;
    static_cast<Real*>(buffer)[Box{{}, field.layout.cells}.number_of(cell)] =
        solids.contain<Real>(cell)
            ? 0
            : static_cast<Real>(*field.at<Real>(cell) - formula.at(cell, dimensions));
  }
};

/// Reports tracer values that are not finite.
struct CheckFinite {
  Fields tracers;
  FaultSink faults;

  template <class Device>
  FOOTPOINT_INLINE void operator()(const Device& device, const Index3& cell) const {
    for (int tracer = 0; tracer < tracers.count; ++tracer) {
      if (!is_finite(*tracers.at<typename Device::Real>(cell, tracer))) {
        faults.report(device, FaultSink::tracer_not_finite + tracers.first + tracer, cell);
      }
    }
  }
};

}  // namespace footpoint
