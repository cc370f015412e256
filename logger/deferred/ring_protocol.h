// How a producer that must never wait hands values to the writer.
//
// The producer fills a slot and then release-stores its sequence number. The writer acquire-loads
// that number, copies the slot, and release-stores how many it has consumed. Shared memory sees only
// aligned loads and stores, which are atomic between a GPU and its host where read-modify-write is not.
#pragma once

#include <cstdint>

namespace mlcomply::internal {

struct RingRecord {
  int64_t step;
  uint64_t ticks;
  uint64_t bits;
  uint32_t type;  // A Scalar::Type.
};

struct RingSlot {
  uint64_t sequence;  // n + 1 once the n-th record is in the slot.
  RingRecord record;
};

struct RingCounters {
  alignas(64) uint64_t consumed;  // Stored by the writer.
  alignas(64) uint64_t dropped;   // Stored by the producer.
};

// The memory that both sides see, zeroed at first.
struct RingView {
  RingSlot* slots;
  uint64_t slot_count;
  RingCounters* counters;
};

// Memory that only the producer sees, zeroed at first.
struct RingCursor {
  uint64_t published;
  uint64_t known_consumed;
  uint64_t dropped;
};

inline uint64_t LoadAcquire(const uint64_t& word) { return __atomic_load_n(&word, __ATOMIC_ACQUIRE); }
inline void StoreRelease(uint64_t& word, uint64_t value) { __atomic_store_n(&word, value, __ATOMIC_RELEASE); }

// For one producer at a time. A full ring counts a drop.
inline void Publish(const RingView& ring, RingCursor& cursor, const RingRecord& record) {
  if (cursor.published - cursor.known_consumed == ring.slot_count) {
    cursor.known_consumed = LoadAcquire(ring.counters->consumed);
    if (cursor.published - cursor.known_consumed == ring.slot_count) {
      StoreRelease(ring.counters->dropped, ++cursor.dropped);
      return;
    }
  }
  RingSlot& slot = ring.slots[cursor.published % ring.slot_count];
  slot.record = record;
  StoreRelease(slot.sequence, ++cursor.published);
}

// For one writer at a time. False if no record is waiting.
inline bool Consume(const RingView& ring, RingRecord& record) {
  const uint64_t next = LoadAcquire(ring.counters->consumed);
  const RingSlot& slot = ring.slots[next % ring.slot_count];
  if (LoadAcquire(slot.sequence) != next + 1) return false;
  record = slot.record;
  StoreRelease(ring.counters->consumed, next + 1);
  return true;
}

}  // namespace mlcomply::internal
