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
    const Index3 at = texel(cell);
    const auto value = tex3D<float4>(
        textures.arrays[0].trilinear, coordinate(at[0], offset[0]), coordinate(at[1], offset[1]),
        Dimensions == 3 ? coordinate(at[2], offset[2]) : static_cast<float>(at[2]) + 0.5F);
    return {value.x, value.y, Dimensions == 3 ? value.z : 0.0F};
  }

  /// index + ½ + offset, with the offset rounded to the texture unit's 1/256. Floats from 2¹⁵ to
  /// 2¹⁶ are 1/256 apart, so the rounding is the same for every index, and so for every rank count.
  __device__ static float coordinate(int index, float offset) {
    constexpr float shifter = 32768;
    return ((static_cast<float>(index) + (shifter + 0.5F)) + offset) - shifter;
  }
};

void launch_float32(const LaunchState& state, const Kernel& kernel, const Box& box) {
  launch_on(FilteredDevice{state.textures, state.backwards}, kernel, box, state);
}

}  // namespace footpoint::cuda
