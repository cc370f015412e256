#include "logger/core/tick_clock.h"

#include <fstream>
#include <limits>
#include <string>

namespace mlcomply::internal {
namespace {

// The kernel keeps time by the counter only where it is steady and agrees between processors.
bool KernelTrustsCounter() {
  std::string source;
  std::ifstream("/sys/devices/system/clocksource/clocksource0/current_clocksource") >> source;
  return source == "tsc";
}

}  // namespace

TickClock::TickClock() : use_counter_(KernelTrustsCounter()), first_(Read()), latest_(first_) {}

TickClock::Reading TickClock::Read() const {
  // The quickest of three tries counts, since the thread may be suspended between two clocks.
  Reading best{};
  uint64_t shortest = std::numeric_limits<uint64_t>::max();
  for (int attempt = 0; attempt < 3; ++attempt) {
    const uint64_t before = Now();
    const uint64_t steady_ns = SteadyNs();
    const int64_t wall_ns = std::chrono::system_clock::now().time_since_epoch().count();
    const uint64_t span = Now() - before;
    if (span < shortest) {
      shortest = span;
      best = {before + span / 2, steady_ns, wall_ns};
    }
  }
  return best;
}

void TickClock::Synchronize() {
  latest_ = Read();
  if (latest_.ticks > first_.ticks) {
    ns_per_tick_ = static_cast<double>(latest_.steady_ns - first_.steady_ns) /
                   static_cast<double>(latest_.ticks - first_.ticks);
  }
}

uint64_t TickClock::TicksAt(int64_t steady_ns) const {
  const auto age_ns = static_cast<double>(static_cast<int64_t>(latest_.steady_ns) - steady_ns);
  return latest_.ticks - static_cast<int64_t>(age_ns / ns_per_tick_);
}

double TickClock::ToWallMs(uint64_t ticks) {
  constexpr int64_t kJitterNs = 1'000'000;
  const auto age = static_cast<double>(static_cast<int64_t>(latest_.ticks - ticks));
  int64_t wall_ns = latest_.wall_ns - static_cast<int64_t>(age * ns_per_tick_);
  if (ticks >= last_ticks_) {
    if (wall_ns < last_wall_ns_ && last_wall_ns_ - wall_ns < kJitterNs) wall_ns = last_wall_ns_;
    last_ticks_ = ticks;
    last_wall_ns_ = wall_ns;
  }
  return static_cast<double>(wall_ns) / 1e6;
}

}  // namespace mlcomply::internal
