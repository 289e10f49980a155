#pragma once

#include "numerics/grid.hpp"
#include "numerics/packs.hpp"
#include "numerics/program.hpp"

namespace footpoint {

/// The most cells that a backend may give to one call of a column kernel.
inline constexpr int longest_column = 16;

/// An expression on the cells of a block at one time:
///   f(i, j, k) = Σₙ Xₙ[i] Yₙ[j] Zₙ[k] + remainder(i, j, k).
/// Each table holds a sub-expression of one coordinate and time. The factors of term n are the
/// tables from n · dimensions on. The remainder is interpreted, and reads tables of its own.
struct Formula {
  const double* tables = nullptr;  ///< entry 0 of table 0; ghost cells have negative indices
  int table_length = 0;
  int terms = 0;
  Program remainder;
  int flat_terms = 0;  ///< the first terms, whose factor along the last axis is 1

  FOOTPOINT_INLINE const double* table(int number) const {
    return tables + std::int64_t{number} * table_length;
  }

  /// Sets `sum` to f at `Length` cells, from `first` along the last axis.
  template <int Dimensions, bool Interpreted, int Length, class Wide>
  FOOTPOINT_INLINE void column(const Index3& first, Wide (&sum)[Length]) const {
    constexpr int last = Dimensions - 1;
    const int term_size = Dimensions * table_length;
    const auto across = [&](int term) {
      const auto x = load<Wide>(tables + (term + first[0]));
      return Dimensions == 2 ? x : x * tables[term + table_length + first[1]];
    };
    int term = 0;
    Wide shared = 0;
    FOOTPOINT_NO_UNROLL
    for (; term < flat_terms * term_size; term += term_size) shared += across(term);
    FOOTPOINT_UNROLL
    for (int n = 0; n < Length; ++n) sum[n] = shared;
    FOOTPOINT_NO_UNROLL
    for (; term < terms * term_size; term += term_size) {
      const Wide factor = across(term);
      const double* along = tables + (term + last * table_length + first[last]);
      FOOTPOINT_UNROLL
      for (int n = 0; n < Length; ++n) sum[n] = multiply_add(factor, Wide{along[n]}, sum[n]);
    }
    if constexpr (Interpreted) {
      for (int n = 0; n < Length; ++n) {
        sum[n] += run_program<Wide>(
            remainder, TableLoader<Wide>{this, with_index(first, last, first[last] + n)});
      }
    }
  }

  template <class Wide = double>
  FOOTPOINT_INLINE Wide at(const Index3& cell, int dimensions) const {
    Wide value[1]{};
    dimensions == 2 ? column<2, true>(cell, value) : column<3, true>(cell, value);
    return value[0];
  }

  template <class Wide>
  struct TableLoader {
    const Formula* formula;
    Index3 cell;

    FOOTPOINT_INLINE Wide operator()(const Instruction& instruction) const {
      if (instruction.op == Op::constant) return instruction.value;
      const double* entry =
          formula->table(instruction.table) + index_along(cell, instruction.variable);
      return Pack<Wide> && instruction.variable == 0 ? load<Wide>(entry) : *entry;
    }
  };
};

}  // namespace footpoint
