#pragma once

#include <chrono>
#include <cstdint>

namespace mlcomply::internal {

// Lets a caller take its timestamp from the processor's counter, at a third of the cost of the wall
// clock. The writer turns ticks into wall time.
class TickClock {
 public:
  TickClock();

  // It is safe from any thread.
  uint64_t Now() const {
#if defined(__x86_64__)
    if (use_counter_) return __builtin_ia32_rdtsc();
#endif
    return SteadyNs();
  }

  // If has_fast_now is true, this equals Now and reads no member.
#if defined(__x86_64__)
  static uint64_t FastNow() { return __builtin_ia32_rdtsc(); }
  bool has_fast_now() const { return use_counter_; }
#else
  static uint64_t FastNow() { return SteadyNs(); }
  bool has_fast_now() const { return true; }
#endif

  // Reads both clocks anew. ToWallMs is exact to about 100 ns for ticks up to this moment.
  void Synchronize();

  // Returns the ticks at a time of std::chrono::steady_clock, up to the latest Synchronize.
  uint64_t TicksAt(int64_t steady_ns) const;

  // Later ticks never give an earlier time, unless the wall clock itself was set back.
  double ToWallMs(uint64_t ticks);

 private:
  struct Reading {
    uint64_t ticks;
    uint64_t steady_ns;
    int64_t wall_ns;
  };

  static uint64_t SteadyNs() { return std::chrono::steady_clock::now().time_since_epoch().count(); }
  Reading Read() const;

  const bool use_counter_;
  const Reading first_;
  // A new cache line begins here: the writer changes what follows while callers read what precedes.
  alignas(64) Reading latest_;
  double ns_per_tick_ = 1;
  uint64_t last_ticks_ = 0;
  int64_t last_wall_ns_ = 0;
};

}  // namespace mlcomply::internal
