#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "logger/argument.h"

namespace mlcomply::internal {

struct RecordDetails {
  Value value;
  Value metadata;
};

// What a call hands to the writer. A scalar and a step need no allocation; all else is in `details`.
struct QueuedRecord {
  const TagInfo* tag = nullptr;
  const char* file = "";
  int line = 0;
  Scalar::Type type = Scalar::Type::kNull;
  uint64_t bits = 0;
  int64_t step = 0;
  uint64_t ticks = 0;
  std::unique_ptr<RecordDetails> details;
  bool deferred = false;
};

// One thread's queue to the writer: a single producer, and one consumer at a time.
class Lane {
 public:
  static constexpr uint64_t kSlots = 4096;

  // Leaves the record as it is if the lane is full.
  bool TryPush(QueuedRecord& record) {
    const uint64_t next = pushed_.load(std::memory_order_relaxed);
    if (next - known_taken_ == kSlots) [[unlikely]] {
      known_taken_ = taken_.load(std::memory_order_acquire);
      if (next - known_taken_ == kSlots) return false;
    }
    // Constructed and not assigned, so that the slot is written without being read first.
    std::construct_at(&slots_[next % kSlots], std::move(record));
    pushed_.store(next + 1, std::memory_order_release);
    __builtin_prefetch(&slots_[(next + 4) % kSlots], 1);
    return true;
  }

  void TakeAll(std::vector<QueuedRecord>& batch) {
    const uint64_t end = pushed_.load(std::memory_order_acquire);
    uint64_t next = taken_.load(std::memory_order_relaxed);
    batch.reserve(batch.size() + (end - next));
    for (; next != end; ++next) batch.push_back(std::move(slots_[next % kSlots]));
    taken_.store(end, std::memory_order_release);
  }

  // Set by the thread after its last push.
  std::atomic<bool> abandoned{false};

 private:
  alignas(64) std::atomic<uint64_t> pushed_{0};
  uint64_t known_taken_ = 0;
  alignas(64) std::atomic<uint64_t> taken_{0};
  alignas(64) std::array<QueuedRecord, kSlots> slots_;
};

}  // namespace mlcomply::internal
