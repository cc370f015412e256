#pragma once

#include <chrono>
#include <ctime>

namespace mlcomply {

// It is the time that this thread has spent on a processor.
inline std::chrono::nanoseconds ProcessorTime() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec);
}

}  // namespace mlcomply
