#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "logger/core/installed.h"
#include "logger/deferred/source.h"

namespace mlcomply::internal {

// The ring of one probe, in ordinary memory.
class HostRing : public DeferredSource {
 public:
  HostRing(DeferredSite site, size_t slot_count, std::shared_ptr<const TickClock> clock, bool unused)
      : site_(site), clock_(std::move(clock)), slots_(unused ? 0 : slot_count) {}

  // Returns false if no writer reads it: the logger writes through, or is the parent's.
  bool is_drained() const {
    return !slots_.empty() && forks.load(std::memory_order_relaxed) == forks_at_start_;
  }

  void Put(Scalar value, int64_t step) {
    Publish(view(), cursor_, {step, clock_->Now(), value.bits, static_cast<uint32_t>(value.type), 0});
  }

  RingView view() final { return {slots_.data(), slots_.size(), &counters_}; }
  DeferredSite site(uint32_t /*index*/) const override { return site_; }
  std::string name() const override {
    return std::string(site_.tag->name.empty() ? site_.tag->v05_name : site_.tag->name);
  }

 private:
  const DeferredSite site_;
  const std::shared_ptr<const TickClock> clock_;
  const int forks_at_start_ = forks;
  std::vector<RingSlot> slots_;
  RingCursor cursor_{};
  RingCounters counters_{};
};

}  // namespace mlcomply::internal
