#pragma once

#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "logger/argument.h"
#include "logger/core/tick_clock.h"
#include "logger/deferred/ring_protocol.h"

namespace mlcomply::internal {

// The ring of one probe, in ordinary memory. The probe and the logger share it, so either may go first.
class HostRing {
 public:
  HostRing(const TagInfo& tag, CallSite site, size_t slot_count, std::shared_ptr<const TickClock> clock)
      : tag_(tag), site_(site), clock_(std::move(clock)), slots_(slot_count) {}

  const TagInfo& tag() const { return tag_; }
  CallSite site() const { return site_; }

  // The producer's side.
  void Put(Scalar value, int64_t step) {
    Publish(view(), cursor_, {step, clock_->Now(), value.bits, static_cast<uint32_t>(value.type)});
  }

  // The writer's side.
  bool TryTake(RingRecord& record) { return Consume(view(), record); }
  uint64_t TakeDropped() {
    const uint64_t total = LoadAcquire(counters_.dropped);
    return total - std::exchange(reported_dropped_, total);
  }

  // Set by the producer after its last value.
  std::atomic<bool> abandoned{false};

 private:
  RingView view() { return {slots_.data(), slots_.size(), &counters_}; }

  const TagInfo& tag_;
  const CallSite site_;
  const std::shared_ptr<const TickClock> clock_;
  std::vector<RingSlot> slots_;
  RingCursor cursor_{};
  uint64_t reported_dropped_ = 0;
  RingCounters counters_{};
};

}  // namespace mlcomply::internal
