#pragma once

#include "check.hpp"

namespace footpoint::cuda {

/// A stream that another can be made to wait for.
class Stream {
 public:
  explicit Stream(bool urgent = false) {
    int lowest = 0;
    int highest = 0;
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "query stream priorities");
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, urgent ? highest : lowest),
          "create a stream");
    check(cudaEventCreateWithFlags(&mark_, cudaEventDisableTiming), "create an event");
  }

  ~Stream() {
    cudaStreamSynchronize(stream_);
    cudaEventDestroy(mark_);
    cudaStreamDestroy(stream_);
  }

  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  cudaStream_t handle() const { return stream_; }

  void follow(const Stream& leader) const {
    check(cudaEventRecord(leader.mark_, leader.stream_), "record an event");
    check(cudaStreamWaitEvent(stream_, leader.mark_, 0), "wait for an event");
  }

  void finish() const { check(cudaStreamSynchronize(stream_), "finish its work"); }

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t mark_ = nullptr;
};

}  // namespace footpoint::cuda
