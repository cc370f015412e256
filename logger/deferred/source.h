#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string>
#include <vector>

#include "base/status.h"
#include "logger/argument.h"
#include "logger/core/tick_clock.h"
#include "logger/deferred/ring_protocol.h"

namespace mlcomply::internal {

// A device that has not finished its queued work in this time is taken to hang.
inline constexpr auto kDeviceWait = std::chrono::minutes(10);

struct DeferredSite {
  const TagInfo* tag;
  CallSite place;
};

// A ring that the writer drains. Its producers share it with the logger, so either may go first.
class DeferredSource {
 public:
  DeferredSource() = default;
  DeferredSource(const DeferredSource&) = delete;
  DeferredSource& operator=(const DeferredSource&) = delete;
  virtual ~DeferredSource() = default;

  virtual RingView view() = 0;
  virtual DeferredSite site(uint32_t index) const = 0;

  // Says whose values the ring holds, for a message about their loss.
  virtual std::string name() const = 0;

  // Turns the times of the records that have just been taken into ticks. It runs on the writer's
  // thread, so it must make no CUDA call: that could break another thread's graph capture.
  virtual void ConvertTimes(std::vector<RingRecord>& /*records*/, TickClock& /*clock*/) {}

  // Waits until every value that has been asked for is in the ring, and fails if that takes longer than
  // `limit`.
  virtual Status WaitForPending(std::chrono::milliseconds /*limit*/) { return {}; }

  // Returns how many values were dropped since the last call.
  uint64_t TakeDropped() {
    const uint64_t total = std::max(reported_dropped_, LoadAcquire(view().counters->dropped));
    return total - std::exchange(reported_dropped_, total);
  }

  // The producer sets it after its last value.
  std::atomic<bool> abandoned{false};

 private:
  uint64_t reported_dropped_ = 0;
};

}  // namespace mlcomply::internal
