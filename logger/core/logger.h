#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "logger/close_report.h"
#include "logger/core/installed.h"
#include "logger/core/thread_queue.h"
#include "logger/core/tick_clock.h"
#include "logger/core/writer.h"
#include "logger/deferred/source.h"

namespace mlcomply::internal {

// The real logger. Per-step records wait in their thread's queue and deferred values in their ring.
// Whoever holds the mutex is the writer: the background thread at intervals, or a caller whose
// record must be written now or whose queue is full. The writer takes all that waits and sorts it by
// time, so an immediate record follows everything that was logged before it.
class Logger {
 public:
  // LogOptions describes these.
  struct Settings {
    Ruleset ruleset;
    size_t ring_slots;
    bool write_through;
    bool interruptible;
  };

  Logger(const Model& model, const Settings& settings, Sinks sinks, std::shared_ptr<Sink> live_check);
  Logger(const Logger&) = delete;
  Logger& operator=(const Logger&) = delete;
  ~Logger();

  const Model& model() const { return model_; }
  Ruleset ruleset() const { return settings_.ruleset; }
  uint64_t id() const { return id_; }
  size_t ring_slots() const { return settings_.ring_slots; }
  bool writes_through() const { return settings_.write_through; }
  bool takes_lines() const { return writer_.takes_lines(); }
  std::shared_ptr<const TickClock> clock() const { return clock_; }
  uint64_t Now() const { return clock_->Now(); }

  // Logs the QueuedRecord that make(&tag) returns.
  template <class Make>
  Status Submit(const TagInfo& tag, const Make& make, ThreadState& thread) {
    if (tag.lasting != nullptr && thread.queue_owner == id_ &&
        !needs_attention_.load(std::memory_order_relaxed) &&
        thread.queue->TryPush([&] { return make(tag.lasting); })) [[likely]] {
      PermitFastPath(thread);
      return {};
    }
    return SubmitSlowly(make(&tag), thread);
  }

  Status Flush();
  Status Poll() { return needs_attention_ ? Flush() : Status(); }

  // Flushes, and queues nothing from now on. A process that exits with the guard open calls it.
  void StopQueueing();

  // These are for an interruptible logger; see dynamic.h.
  bool behind() const { return behind_; }
  void LimitWaitAtClose();

  // Notes a caller's mistake as a failure of the log, and returns it.
  Status Fail(std::string message);

  // The writer drains the source until its producer abandons it.
  void AddSource(std::shared_ptr<DeferredSource> source);

  // Call once, after Uninstall.
  CloseReport Close();

  // In a forked child, the background thread, the queued records and perhaps the mutex have stayed with the
  // parent. Of such a logger, only the functions below may be called, and it is never destroyed.
  void MarkForked() {
    forked_ = true;
    in_child_ = nullptr;
  }
  bool forked() const { return forked_; }
  // Returns the logger that writes in its place, to the same files. It is made at the first call.
  Logger& InChild();
  // Returns null if the child has not logged.
  Logger* in_child() const { return in_child_; }

 private:
  Status SubmitSlowly(QueuedRecord&& record, ThreadState& thread);
  void PermitFastPath(ThreadState& thread) const;
  bool WaitForSources(std::chrono::milliseconds limit);
  void StartBackground();
  void RunBackground();
  void StopBackground();

  // These need the mutex.
  size_t WriteWaiting(QueuedRecord* callers = nullptr);
  void CollectDeferred(DeferredSource& source);
  void NoteFailure(const Status& failure);
  void Record(Status status);
  Status TakeUnreported();

  const Model& model_;
  const Settings settings_;
  const uint64_t id_;
  const std::shared_ptr<TickClock> clock_ = std::make_shared<TickClock>();
  std::atomic<bool> needs_attention_{false};  // Sends per-step calls the slow way, to fetch a failure.
  bool forked_ = false;
  std::atomic<Logger*> in_child_{nullptr};

  alignas(64) std::mutex mutex_;
  Writer writer_;
  bool queues_records_;
  std::vector<std::shared_ptr<ThreadQueue>> queues_;
  std::vector<std::shared_ptr<DeferredSource>> sources_;
  std::vector<RingRecord> taken_;
  std::vector<QueuedRecord> batch_;
  bool must_flush_ = false;
  std::atomic<bool> behind_{false};
  std::chrono::milliseconds device_wait_at_close_ = kDeviceWait;
  bool last_wait_failed_ = false;
  Status first_failure_;
  Status unreported_;
  std::set<std::string> printed_;
  uint64_t dropped_ = 0;
  bool stopping_ = false;
  std::condition_variable stop_requested_;
  std::thread background_;
};

}  // namespace mlcomply::internal
