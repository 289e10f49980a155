#include "device_base.cuh"
#include "launcher.cuh"

namespace footpoint::cuda {

/// Velocity as 16-bit normalised texels, interpolated by the texture unit.
struct FilteredDevice : DeviceBase {
  using Real = float;
  using StoredVelocity = Vec3<std::int16_t>;
  static constexpr double velocity_unit = Dither::fine_levels;

  __device__ static std::int16_t encode_velocity(double value, const Dither& dither) {
    return dither.level(__double2int_rn(value));
  }

  template <int Dimensions>
  __device__ void store_velocity(const Index3& cell, const StoredVelocity& value) const {
    write(0, cell, make_short4(value[0], value[1], value[2], 0));
  }

  template <int Dimensions>
  __device__ Vec3<float> velocity_at(const Index3& cell) const {
    const auto value = fetch<float4>(0, cell);
    return {value.x, value.y, Dimensions == 3 ? value.z : 0.0F};
  }

  template <int Dimensions>
  __device__ Vec3<float> velocity_near(const Index3& cell, const Vec3<float>& offset) const {
    return filter<Dimensions>(place_of(cell), offset);
  }

  /// A cell's texel, plus ½ and `shifter`. Floats from 2¹⁵ to 2¹⁶ are 1/256 apart, as the texture
  /// unit's are. So an offset from a place rounds alike for every index, and every rank count.
  __device__ Vec3<float> place_of(const Index3& cell) const {
    const Index3 at = texel(cell);
    const auto along = [&](int axis) { return static_cast<float>(at[axis]) + (shifter + 0.5F); };
    return {along(0), along(1), along(2)};
  }

  template <int Dimensions>
  __device__ Vec3<float> filter(Vec3<float> place, const Vec3<float>& offset) const {
    FOOTPOINT_UNROLL
    for (int axis = 0; axis < Dimensions; ++axis) place[axis] += offset[axis];
    return sample<Dimensions>(textures.arrays[0].trilinear, place);
  }

  __device__ Vec3<float> nearest(const Vec3<float>& place) const {
    return sample<3>(textures.arrays[0].nearest, place);
  }

  template <int Dimensions>
  __device__ static Vec3<float> sample(cudaTextureObject_t texture, const Vec3<float>& place) {
    const auto value =
        tex3D<float4>(texture, place[0] - shifter, place[1] - shifter, place[2] - shifter);
    return {value.x, value.y, Dimensions == 3 ? value.z : 0.0F};
  }

  static constexpr float shifter = 32768;
};

void launch_float32(const LaunchState& state, const Kernel& kernel, const Box& box) {
  launch_on(FilteredDevice{state.textures, state.backwards}, kernel, box, state);
}

}  // namespace footpoint::cuda
