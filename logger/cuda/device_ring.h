#pragma once

#include <array>
#include <mutex>

#include "logger/cuda/log_deferred.h"
#include "logger/deferred/source.h"

namespace mlcomply::internal {

// One logger's ring on one device, for all its streams. Its slots lie in pinned host memory and its
// cursor on the device. Neither is ever freed or reused, since a graph may keep writing to them
// after the logger has gone.
class DeviceRing : public DeferredSource {
 public:
  // `device` must be the current one. Throws an Error.
  DeviceRing(int device, size_t slot_count);

  // Throws an Error.
  void Launch(const DeferredCall& call);

  RingView view() override { return host_view_; }
  DeferredSite site(uint32_t index) const override;
  std::string name() const override { return "GPU " + std::to_string(device_); }
  void ConvertTimes(std::vector<RingRecord>& records, TickClock& clock) override;
  Status WaitForPending(std::chrono::milliseconds limit) override;

 private:
  static constexpr uint32_t kMaxSites = 4096;

  struct DeviceMemory {
    RingCursor cursor;
    std::array<uint64_t, kMaxSites> site_runs;
  };

  void Calibrate(cudaStream_t stream, uint64_t* host_word, uint64_t* device_word);
  uint32_t FindSite(const DeferredCall& call);

  const int device_;
  RingView host_view_{};
  RingView device_view_{};
  DeviceMemory* memory_ = nullptr;

  mutable std::mutex sites_mutex_;
  std::array<DeferredSite, kMaxSites> sites_{};  // This is a hash table with open addressing.

  int64_t clock_offset_ns_ = 0;  // The device's clock is this far ahead of the steady clock.
  int64_t drained_at_ns_ = 0;
};

}  // namespace mlcomply::internal
