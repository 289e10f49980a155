#include "api/host_arrays.hpp"

#include "support/errors.hpp"

namespace footpoint {

void HostArray::match(Place place, const std::string& name) {
  const Index3& cells = domain_.block.cells;
  if (first_ == nullptr) throw InputError("{}: the array is null", name);
  if (strides_ == Input::Strides{}) strides_ = {1, cells[0], std::int64_t{cells[0]} * cells[1]};
  if (domain_.grid().dimensions == 2) strides_[2] = 0;
  bool usable = strides_[0] == 1 && is_double_ == (domain_.precision == Precision::float64);
  for (int axis = 0; axis < domain_.grid().dimensions; ++axis) {
    if (strides_[axis] == 0 && cells[axis] > 1)
      throw InputError("{}: give a stride for every axis, or for none", name);
    usable = usable && std::abs(strides_[axis]) <= largest<int> / longest_column;
  }
  const bool on_host = domain_.backend.is_on_host();
  if (place == Place::device && on_host)
    throw InputError("{}: this backend has no device memory", name);
  if (place == Place::device && !usable) {
    throw InputError(
        "{}: an array on the device must be {}, with a stride of 1 along x and none over 2^27",
        name, name_of(domain_.precision));
  }
  if (usable && (on_host || place == Place::device)) {
    const Layout layout{.cells = cells,
                        .row = static_cast<int>(strides_[1]),
                        .plane = static_cast<int>(strides_[2])};
    in_place_ = {first_, layout, 0, 1};
  }
}

template <class Use>
void HostArray::pair_with(const HostField& dense, const Use& use) const {
  const Box box = domain_.layout.interior();
  const auto walk = [&](auto* theirs) {
    dense.visit([&](auto ours) {
      for (std::int64_t n = 0; n < box.count();) {
        const Index3 start = box.cell_numbered(n);
        auto* row = theirs + start[1] * strides_[1] + start[2] * strides_[2];
        for (int i = 0; i < box.extent(0); ++i) use(row[i * strides_[0]], ours[n++]);
      }
    });
  };
  is_double_ ? walk(static_cast<double*>(first_)) : walk(static_cast<float*>(first_));
}

void HostArray::copy_to(const Fields& field, const Fields& scratch) const {
  if (in_place_.data != nullptr)
    return domain_.backend.launch(Combine{.to = field, .first = in_place_},
                                  domain_.layout.interior());
  const HostField dense = domain_.host_field();
  pair_with(dense, [](auto theirs, auto& ours) { ours = theirs; });
  domain_.upload(dense, scratch, field);
}

void HostArray::copy_from(const Fields& field, const Fields& scratch) const {
  if (in_place_.data != nullptr) {
    domain_.backend.launch(Combine{.to = in_place_, .first = field}, domain_.layout.interior());
    return domain_.backend.finish();
  }
  const HostField dense = domain_.host_field();
  domain_.download(field, scratch, dense, {});
  pair_with(dense, [](auto& theirs, auto ours) { theirs = ours; });
}

}  // namespace footpoint
