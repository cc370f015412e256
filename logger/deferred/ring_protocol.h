// How producers that must never wait hand values to the writer.
//
// A producer claims a slot, fills it, and release-stores its sequence number. The writer
// acquire-loads that number, copies the slot, and release-stores how many it has consumed.
#pragma once

#include <cstdint>

#include "logger/deferred/shared_word.h"

namespace mlcomply::internal {

struct RingRecord {
  int64_t step;
  uint64_t time;  // The producer's clock gives it.
  uint64_t bits;
  uint32_t type;  // It holds a Scalar::Type.
  uint32_t site;
};

struct RingSlot {
  uint64_t sequence;  // It is n + 1 once the n-th record is in the slot.
  RingRecord record;
};

struct RingCounters {
  alignas(64) uint64_t consumed;  // The writer stores it.
  alignas(64) uint64_t dropped;   // The producers store it. It may step back for a moment.
};

// Both sides see this memory, which starts as zeros.
struct RingView {
  RingSlot* slots;
  uint64_t slot_count;
  RingCounters* counters;
};

// Only the producers see this memory, which starts as zeros.
struct RingCursor {
  uint64_t claimed;
  uint64_t known_consumed;  // Saves a read across the bus while there is room.
  uint64_t dropped;
};

// Of two producers' stores the older may land last, so each stores until its number is the newest.
MLCOMPLY_HOST_DEVICE inline void CountDrop(const RingView& ring, RingCursor& cursor) {
  uint64_t stored = 0;
  for (uint64_t total = FetchAdd(cursor.dropped, 1) + 1; total != stored;
       total = FetchAdd(cursor.dropped, 0)) {
    StoreRelease(ring.counters->dropped, stored = total);
  }
}

// Any number of producers may call it at once. A full ring counts a drop.
MLCOMPLY_HOST_DEVICE inline void Publish(const RingView& ring, RingCursor& cursor, const RingRecord& record) {
  uint64_t index = FetchAdd(cursor.claimed, 0);
  do {
    if (index >= LoadAcquire(cursor.known_consumed) + ring.slot_count) {
      const uint64_t consumed = LoadAcquire(ring.counters->consumed);
      if (index >= consumed + ring.slot_count) return CountDrop(ring, cursor);
      StoreRelease(cursor.known_consumed, consumed);
    }
  } while (!CompareExchange(cursor.claimed, index, index + 1));
  RingSlot& slot = ring.slots[index % ring.slot_count];
  slot.record = record;
  StoreRelease(slot.sequence, index + 1);
}

// One writer may call it at a time. Returns false if no record is waiting.
inline bool Consume(const RingView& ring, RingRecord& record) {
  const uint64_t next = LoadAcquire(ring.counters->consumed);
  RingSlot& slot = ring.slots[next % ring.slot_count];
  if (LoadAcquire(slot.sequence) != next + 1) return false;
  record = slot.record;
  StoreRelease(ring.counters->consumed, next + 1);
  return true;
}

}  // namespace mlcomply::internal
