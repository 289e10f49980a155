#pragma once

#include "numerics/interpolation.hpp"

namespace footpoint {

/// A stencil's values and rises, held in registers. In smooth flow the next cell along the last
/// axis has the same stencil moved on by one layer, so only that layer is read.
template <int Dimensions, int Points, class Real, class Read = MemoryReader<Real>>
class Window {
 public:
  FOOTPOINT_INLINE void move_to(const Read& read, bool is_first) {
    const bool by_one_layer =
        !is_first && read.corner == memory_.moved(with_index({}, last_axis, 1)).corner;
    memory_ = read;
    FOOTPOINT_UNROLL
    for (int layer = 0; layer < Points - 1; ++layer) layers_[layer] = layers_[layer + 1];
    fetch(read, Points - 1);
    if (!by_one_layer) {
      Read again = read;
      recompute_from(again.corner);
      FOOTPOINT_UNROLL
      for (int layer = 0; layer < Points - 1; ++layer) fetch(again, layer);
      FOOTPOINT_UNROLL
      for (int layer = 0; layer < Points - 1; ++layer) find_rises(layers_[layer]);
    }
    find_rises(layers_[Points - 1]);
  }

  /// Values that few cells need are read again, so that they take no registers.
  FOOTPOINT_INLINE Real operator()(const Index3& shift) const {
    const bool is_corner = Box{{}, {2, 2, 2}}.contains(shift);
    return is_corner ? layer_of(shift)(shift) : memory_(shift);
  }

  FOOTPOINT_INLINE friend Real rise_to(const Window& window, const Index3& shift) {
    const Layer& layer = window.layer_of(shift);
    const int place = Layer::place_of(shift);
    return place == Layer::place_of({}) ? layer(shift) - window({}) : layer.rises[place];
  }

 private:
  static constexpr int first_node = 1 - Points / 2;
  static constexpr int last_axis = Dimensions - 1;
  static constexpr int layer_size = Dimensions == 3 ? Points * Points : Points;

  struct Layer {
    Real values[layer_size]{};
    Real rises[layer_size]{};

    FOOTPOINT_INLINE static int place_of(const Index3& shift) {
      return (Dimensions == 3 ? shift[1] - first_node : 0) * Points + shift[0] - first_node;
    }
    FOOTPOINT_INLINE static Index3 shift_of(int place) {
      return {first_node + place % Points, Dimensions == 3 ? first_node + place / Points : 0, 0};
    }
    FOOTPOINT_INLINE Real operator()(const Index3& shift) const { return values[place_of(shift)]; }
  };

  FOOTPOINT_INLINE const Layer& layer_of(const Index3& shift) const {
    return layers_[shift[last_axis] - first_node];
  }

  FOOTPOINT_INLINE void fetch(const Read& read, int layer) {
    FOOTPOINT_UNROLL
    for (int n = 0; n < layer_size; ++n)
      layers_[layer].values[n] =
          read(with_index(Layer::shift_of(n), last_axis, first_node + layer));
  }

  FOOTPOINT_INLINE static void find_rises(Layer& layer) {
    FOOTPOINT_UNROLL
    for (int n = 0; n < layer_size; ++n) layer.rises[n] = rise_to(layer, Layer::shift_of(n));
  }

  Read memory_{};

  Layer layers_[Points];
};

}  // namespace footpoint
