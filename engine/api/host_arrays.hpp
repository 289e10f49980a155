#pragma once

#include "domain/domain.hpp"
#include "footpoint/engine.hpp"

namespace footpoint {

/// One of the caller's arrays, matched to a block.
class HostArray {
 public:
  /// Throws InputError, which starts with `name`, if the backend cannot take it.
  template <class Void>
  HostArray(const Domain& domain, const Array<Void>& array, const std::string& name)
      : domain_(domain),
        first_(const_cast<void*>(array.first)),
        is_double_(array.is_double),
        strides_(array.strides) {
    match(array.place, name);
  }

  /// The array as a field with no ghost cells. It has no data unless kernels can use it in place.
  const Fields& in_place() const { return in_place_; }

  /// The values of `scratch` are lost.
  void copy_to(const Fields& field, const Fields& scratch) const;
  void copy_from(const Fields& field, const Fields& scratch) const;

 private:
  void match(Place place, const std::string& name);
  /// Calls `use(theirs, ours)` with the two values of each cell.
  template <class Use>
  void pair_with(const HostField& dense, const Use& use) const;

  const Domain& domain_;
  void* first_;
  bool is_double_;
  Input::Strides strides_;
  Fields in_place_;
};

}  // namespace footpoint
