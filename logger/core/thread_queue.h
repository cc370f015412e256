#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "logger/argument.h"

namespace mlcomply::internal {

struct RecordDetails {
  Value value;
  Value metadata;
  std::string name_space{};
  std::optional<double> time_ms{};  // If set, it replaces the time of the call.
  std::string finished_line{};      // If not empty, it is the whole record.
};

// What a call hands to the writer. A scalar and a step need no allocation; all else is in `details`.
struct QueuedRecord {
  const TagInfo* tag = nullptr;
  const char* file = "";
  int64_t line = 0;
  Scalar::Type type = Scalar::Type::kNull;
  bool deferred = false;
  uint64_t bits = 0;
  int64_t step = 0;
  uint64_t ticks = 0;
  std::unique_ptr<RecordDetails> details;
};
static_assert(sizeof(QueuedRecord) == 64, "a slot is one cache line");

// One thread's queue to the writer: a single producer, and one consumer at a time.
class ThreadQueue {
 public:
  static constexpr uint64_t kSlots = 4096;

  // Queues what `make` returns, unless the queue is full. The record is built in its slot, which is
  // written without being read first.
  template <class Make>
  bool TryPush(const Make& make) {
    const uint64_t next = pushed_.load(std::memory_order_relaxed);
    if (next - known_taken_ == kSlots) [[unlikely]] {
      known_taken_ = taken_.load(std::memory_order_acquire);
      if (next - known_taken_ == kSlots) return false;
    }
    new (&slots_[next % kSlots]) QueuedRecord(make());
    pushed_.store(next + 1, std::memory_order_release);
    PrefetchForWriting(&slots_[(next + 16) % kSlots]);
    return true;
  }

  void TakeAll(std::vector<QueuedRecord>& batch) {
    const uint64_t end = pushed_.load(std::memory_order_acquire);
    uint64_t next = taken_.load(std::memory_order_relaxed);
    batch.reserve(batch.size() + (end - next));
    for (; next != end; ++next) batch.push_back(std::move(slots_[next % kSlots]));
    taken_.store(end, std::memory_order_release);
  }

  // The thread sets it after its last push.
  std::atomic<bool> abandoned{false};

 private:
  static void PrefetchForWriting(const QueuedRecord* slot) {
#if defined(__x86_64__)
    asm("prefetchw (%0)"
        :
        : "r"(slot));  // The builtin fetches for reading unless the build targets a newer processor.
#else
    __builtin_prefetch(slot, 1);
#endif
  }

  alignas(64) std::atomic<uint64_t> pushed_{0};
  uint64_t known_taken_ = 0;
  alignas(64) std::atomic<uint64_t> taken_{0};
  alignas(64) std::array<QueuedRecord, kSlots> slots_;
};

}  // namespace mlcomply::internal
