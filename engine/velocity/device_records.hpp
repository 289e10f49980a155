#pragma once

#include "domain/halo_exchange.hpp"
#include "velocity/velocity_model.hpp"

namespace footpoint {

/// Keeps on the device the two records of the velocity that a step lies between. While they are in
/// use, the next is read and then uploaded beside them.
class DeviceRecords {
 public:
  DeviceRecords(const Domain& domain, const VelocityModel& model, HaloExchange& halo);

  /// The number of fields that it allocates on the device.
  static int field_count(const VelocityModel& model);

  /// Collective. Makes sure that the records of `span` are there, and returns their peaks.
  Peaks hold(const Span& span);
  /// Points `source` at them, for a physical time. Also moves the next record on, without waiting.
  void point(VelocitySource& source, const Span& span, double time);

  /// Free for any use until the first record is held.
  const Fields& scratch() const { return storage_.fields(); }

 private:
  static constexpr int none = -1;

  struct Slot {
    int record = none;
    Peaks peaks;
  };

  struct Staging {
    HostField values;
    int record = none;  ///< that is being read into it
    bool uploading = false;
  };

  int slot_of(int record) const;
  Fields fields_of(int slot) const;
  void start_reading(std::size_t component, int record);
  void start_upload(std::size_t component);
  void take(int record, int kept, int next);

  const Domain& domain_;
  const Deck& deck_;
  HaloExchange& halo_;
  FieldStorage storage_;
  std::vector<Slot> slots_;
  int spare_ = 0;  ///< the slot that the next record goes to
  std::vector<Staging> staging_;
  RecordReader reader_;  ///< last, so that its reads end before their buffers go
};

}  // namespace footpoint
