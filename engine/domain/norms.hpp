#pragma once

#include "domain/communicator.hpp"
#include "domain/host_field.hpp"

namespace footpoint {

/// The mean absolute value, root mean square and largest absolute value of a field.
struct Norms {
  double l1 = 0;
  double l2 = 0;
  double max = 0;

  bool within(const Norms& limit) const {
    return l1 <= limit.l1 && l2 <= limit.l2 && max <= limit.max;
  }
};

/// Gathers norms piece by piece. A NaN counts as infinite, so that it passes no comparison.
class NormSum {
 public:
  void add(const HostField& field);
  void add_difference(const HostField& a, const HostField& b);

  Norms norms() const;
  Norms norms_over(const Communicator& ranks) const;

 private:
  void add(double value);

  double count_ = 0;
  double absolute_ = 0;
  double squares_ = 0;
  double max_ = 0;
};

}  // namespace footpoint
