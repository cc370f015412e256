#include "runners/executor/ranks/ranks.h"

#include <fmt/format.h>
#include <sched.h>

#include "base/status.h"

namespace mlcomply::runners {

Ranks& Ranks::Alone() {
  static Ranks alone{Place()};
  return alone;
}

int Ranks::CountCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void Ranks::ThrowIfTimedOut(std::chrono::steady_clock::time_point start) const {
  if (std::chrono::steady_clock::now() - start > std::chrono::duration<double>(place_.timeout_seconds))
    throw Error(DescribeSilence());
}

std::string Ranks::DescribeSilence() const {
  return fmt::format(
      "another rank has not answered for {} s, and has probably died or hangs; look at its output, or "
      "raise --rank_timeout",
      place_.timeout_seconds);
}

}  // namespace mlcomply::runners
