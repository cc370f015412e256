// Which logger is installed, and which threads are inside one.
//
// A thread announces the logger that it is about to use, then checks that it is still installed.
// Uninstall waits until no thread announces it. So a call takes no lock and shares no counter, and
// a logger is never destroyed under a caller.
#pragma once

#include <atomic>
#include <exception>
#include <memory>

#include "logger/core/fast_path.h"
#include "logger/log.h"

namespace mlcomply::internal {

struct alignas(64) ThreadState {
  std::atomic<Logger*> announced{nullptr};
  uint64_t queue_owner = 0;  // The logger with this id drains `queue`.
  std::shared_ptr<ThreadQueue> queue;
  const std::atomic<bool>& pushing = fast_path.pushing;
};

inline constinit thread_local ThreadState* this_thread_state = nullptr;

// It is set while the thread runs sinks, which must not log: the call would wait for itself.
inline constinit thread_local bool inside_sink = false;
inline constinit thread_local bool logged_inside_sink = false;

// How many forks lie between the process that opened the first guard and this one.
inline constinit std::atomic<int> forks{0};

// Whether the kernel can fence all threads, which the fast path needs.
inline constinit std::atomic<bool> kernel_fences{false};

ThreadState& RegisterThisThread();

// Makes `logger` the current one.
void Install(Logger& logger);

// Restores the latest logger still installed, and returns when no thread uses `logger` any more.
void Uninstall(Logger& logger);

[[gnu::cold]] Status FailedCall(const char* cause) noexcept;
[[gnu::cold]] Status CallInsideSink() noexcept;

// Call it in a catch block. It notes the exception as a failure of the logger, which may be null.
[[gnu::cold]] Status FailWithException(Logger* logger) noexcept;

// Returns the logger itself, or its stand-in if it is the parent's.
Logger& InThisProcess(Logger& logger);

// Returns the current logger, which lives until the announcement is withdrawn.
inline Logger* AnnounceCurrent(ThreadState& thread) {
  for (Logger* logger = current_logger.load(); logger != nullptr;) {
    thread.announced.exchange(logger);
    Logger* const still = current_logger.load();
    if (still == logger) [[likely]]
      return logger;
    logger = still;
  }
  return nullptr;
}

// Returns use(logger, thread) for the current logger, and success under the null logger.
template <class Use>
Status WithLogger(const Use& use) noexcept {
  if (inside_sink) [[unlikely]] {
    logged_inside_sink = true;
    return CallInsideSink();
  }
  struct Withdrawal {
    ThreadState* thread;
    ~Withdrawal() {
      if (thread != nullptr) thread->announced.store(nullptr, std::memory_order_release);
    }
  } call{this_thread_state};
  Logger* logger = nullptr;
  try {
    if (call.thread == nullptr) [[unlikely]]
      call.thread = &RegisterThisThread();
    Logger* const announced = AnnounceCurrent(*call.thread);
    if (announced == nullptr) [[unlikely]]
      return {};
    logger = forks.load(std::memory_order_relaxed) == 0 ? announced : &InThisProcess(*announced);
    return use(*logger, *call.thread);
  } catch (...) {
    return FailWithException(logger);
  }
}

}  // namespace mlcomply::internal
