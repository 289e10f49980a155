#include "device_base.cuh"
#include "launcher.cuh"

namespace footpoint::cuda {

/// Velocity as one double per texel, fetched unfiltered and interpolated with exact weights.
struct ExactDevice : DeviceBase {
  using Real = double;
  using StoredVelocity = Vec3<double>;
  static constexpr double velocity_unit = 1;

  __device__ static double encode_velocity(double value, const Dither& /*dither*/) { return value; }

  template <int Dimensions>
  __device__ void store_velocity(const Index3& cell, const StoredVelocity& value) const {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) write(axis, cell, bits_as<int2>(value[axis]));
  }

  template <int Dimensions>
  __device__ Vec3<double> velocity_at(const Index3& cell) const {
    Vec3<double> value;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) value[axis] = Reader{this, axis, cell}({});
    return value;
  }

  template <int Dimensions>
  __device__ Vec3<double> velocity_near(const Index3& cell, const Vec3<double>& offset) const {
    const auto place = split<Dimensions>(offset);
    const Stencil<Dimensions, 2, double> stencil(place.fraction);
    Vec3<double> value;
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) {
      value[axis] = stencil.interpolate(Reader{this, axis, shifted(cell, place.whole)});
    }
    return value;
  }

  struct Reader {
    const ExactDevice* device;
    int axis;
    Index3 corner;

    __device__ double operator()(const Index3& shift) const {
      return bits_as<double>(device->fetch<int2>(axis, shifted(corner, shift)));
    }
  };
};

void launch_float64(const LaunchState& state, const Kernel& kernel, const Box& box) {
  launch_on(ExactDevice{state.textures, state.backwards}, kernel, box, state);
}

}  // namespace footpoint::cuda
