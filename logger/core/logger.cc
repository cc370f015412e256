#include "logger/core/logger.h"

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <exception>

#include "logger/process.h"

namespace mlcomply::internal {
namespace {

// The background thread sleeps longer when little is logged, so that it stays off the training's cores.
constexpr auto kIdleInterval = std::chrono::milliseconds(60);
constexpr auto kBusyInterval = std::chrono::microseconds(500);
constexpr size_t kBusyRecords = 32;

constexpr auto kInterruptibleWait = std::chrono::milliseconds(20);
constexpr auto kLastWait = std::chrono::seconds(1);
// After a failure the device often waits for a rank that has died, and a scheduler's kill may be near.
constexpr auto kDeviceWaitAfterFailure = std::chrono::seconds(60);
constexpr size_t kMostPrintedFailures = 10;

uint64_t NewId() {
  static constinit std::atomic<uint64_t> last{0};
  return ++last;
}

bool IsAborted(const QueuedRecord& run_stop) {
  const Value* status = run_stop.details ? run_stop.details->metadata.Find("status") : nullptr;
  return status != nullptr && *status != Value("success");
}

// A thread that was cancelled in a write would unwind through the noexcept of a log call, and end the
// process.
class SinkScope {
 public:
  SinkScope() {
    inside_sink = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_);
  }
  SinkScope(const SinkScope&) = delete;
  SinkScope& operator=(const SinkScope&) = delete;
  ~SinkScope() {
    pthread_setcancelstate(cancel_state_, nullptr);
    inside_sink = false;
    fast_path.permitted_epoch = permitted_epoch_;
  }

 private:
  const uint64_t permitted_epoch_ = std::exchange(fast_path.permitted_epoch, 0);
  int cancel_state_ = PTHREAD_CANCEL_ENABLE;
};

}  // namespace

Logger::Logger(const Model& model, const Settings& settings, Sinks sinks, std::shared_ptr<Sink> live_check)
    : model_(model),
      settings_(settings),
      id_(NewId()),
      writer_(model, FormatOf(settings.ruleset), std::move(sinks), std::move(live_check)),
      queues_records_(!settings.write_through) {
  if (settings.interruptible) writer_.SetTimeouts(kInterruptibleWait, std::nullopt);
  if (queues_records_) StartBackground();
}

Logger::~Logger() { StopBackground(); }

Logger& Logger::InChild() {
  if (in_child_ != nullptr) return *in_child_;
  const std::scoped_lock lock(RegistryMutex());
  Settings settings = settings_;
  settings.write_through = true;
  if (in_child_ == nullptr) in_child_ = new Logger(model_, settings, writer_.SinksForChild(), nullptr);
  return *in_child_;
}

Status Logger::SubmitSlowly(QueuedRecord&& record, ThreadState& thread) {
  // The run is not over while a device still works on it, and its values belong before run_stop.
  const bool stops_run = record.tag->name == tag::kRunStop.name;
  if (stops_run && WaitForSources(IsAborted(record) ? kDeviceWaitAfterFailure : kDeviceWait))
    record.ticks = Now();
  const bool per_step = record.tag->delivery == Delivery::kPerStep;
  if (per_step) record.tag = &Lasting(*record.tag);
  const std::scoped_lock lock(mutex_);
  if (per_step && queues_records_ && !stops_run) {
    if (thread.queue_owner != id_) {
      queues_.push_back(std::make_shared<ThreadQueue>());
      if (thread.queue) thread.queue->abandoned = true;
      fast_path.permitted_epoch = 0;
      thread.queue = queues_.back();
      thread.queue_owner = id_;
    }
    if (thread.queue->TryPush([&] { return std::move(record); })) return TakeUnreported();
  }
  WriteWaiting(&record);
  if (stops_run) {
    const SinkScope scope;
    Record(writer_.Sync());
  }
  return TakeUnreported();
}

void Logger::PermitFastPath(ThreadState& thread) const {
  // The epoch is read first, so that it lapses if one of the conditions changes afterwards.
  const uint64_t epoch = fast_path_epoch;
  if (current_logger != this || needs_attention_ || !kernel_fences || !clock_->has_fast_now()) return;
  fast_path.queue = thread.queue.get();
  fast_path.permitted_epoch = epoch;
}

Status Logger::Flush() {
  const std::scoped_lock lock(mutex_);
  must_flush_ = true;  // With nothing to write, the sinks may still have a loss to report.
  WriteWaiting();
  return TakeUnreported();
}

void Logger::StopQueueing() {
  const std::scoped_lock lock(mutex_);
  queues_records_ = false;
  needs_attention_ = true;
  RevokeFastPaths();
  writer_.SetTimeouts(std::nullopt, std::nullopt);
  WriteWaiting();
}

void Logger::LimitWaitAtClose() {
  const std::scoped_lock lock(mutex_);
  writer_.SetTimeouts(kInterruptibleWait, kLastWait);
  device_wait_at_close_ = kLastWait;
}

Status Logger::Fail(std::string message) {
  const std::scoped_lock lock(mutex_);
  const SinkScope scope;
  Status status = Status::Failure(std::move(message));
  NoteFailure(status);
  return status;
}

void Logger::AddSource(std::shared_ptr<DeferredSource> source) {
  const std::scoped_lock lock(mutex_);
  if (!background_.joinable()) StartBackground();
  sources_.push_back(std::move(source));
}

// Waits without the mutex, so that the writer keeps the rings from filling meanwhile. Returns
// whether there is a source.
bool Logger::WaitForSources(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  const auto sources = sources_;
  lock.unlock();
  Status status;
  for (const auto& source : sources) {
    if (status.ok()) status = source->WaitForPending(limit);
  }
  lock.lock();
  last_wait_failed_ = !status.ok();
  Record(std::move(status));
  WriteWaiting();
  return !sources.empty();
}

size_t Logger::WriteWaiting(QueuedRecord* callers) {
  const SinkScope scope;
  // The flag is read before the records, so that the producer's last ones are among them.
  std::erase_if(queues_, [&](const auto& queue) {
    const bool abandoned = queue->abandoned;
    queue->TakeAll(batch_);
    return abandoned;
  });
  std::erase_if(sources_, [&](const auto& source) {
    const bool abandoned = source->abandoned;
    CollectDeferred(*source);
    return abandoned;
  });
  // The caller's record goes last, so that it follows earlier records of the same time: on Arm a tick can
  // outlast a call.
  if (callers != nullptr) batch_.push_back(std::move(*callers));
  const size_t count = batch_.size();
  if (count == 0 && !must_flush_ && !behind_) return 0;

  const auto earlier = [](const QueuedRecord& a, const QueuedRecord& b) { return a.ticks < b.ticks; };
  if (!std::is_sorted(batch_.begin(), batch_.end(), earlier))
    std::stable_sort(batch_.begin(), batch_.end(), earlier);
  clock_->Synchronize();
  for (QueuedRecord& record : batch_) {
    try {
      Record(writer_.Write(record, clock_->ToWallMs(record.ticks)));
    } catch (const std::exception& error) {
      Record(FailedCall(error.what()));
    }
  }
  batch_.clear();
  Status flushed = writer_.Flush();
  must_flush_ = !flushed.ok();
  if (settings_.interruptible) behind_ = writer_.IsBehind();
  Record(std::move(flushed));
  if (std::exchange(logged_inside_sink, false)) Record(CallInsideSink());
  return count;
}

void Logger::CollectDeferred(DeferredSource& source) {
  taken_.clear();
  const RingView ring = source.view();
  for (RingRecord record{}; taken_.size() < ring_slots() && Consume(ring, record);) taken_.push_back(record);
  source.ConvertTimes(taken_, *clock_);
  for (const RingRecord& taken : taken_) {
    const auto [tag, place] = source.site(taken.site);
    batch_.push_back({tag, place.file, place.line, static_cast<Scalar::Type>(taken.type), true, taken.bits,
                      taken.step, taken.time, nullptr});
  }
  const uint64_t dropped = source.TakeDropped();
  if (dropped == 0) return;
  dropped_ += dropped;
  auto details = std::make_unique<RecordDetails>(
      RecordDetails{Value::Object{{"of", source.name()}, {"count", dropped}}, Value::Object()});
  batch_.push_back({&tag::kDeferredValuesDropped, __FILE__, __LINE__, Scalar::Type::kNull, false, 0, kNoStep,
                    Now(), std::move(details)});
  Record(Status::Failure(fmt::format("lost deferred values of {}; raise every_n, or ring_slots above {}",
                                     source.name(), ring_slots())));
}

void Logger::NoteFailure(const Status& failure) {
  first_failure_.Update(failure);
  if (printed_.size() < kMostPrintedFailures && printed_.insert(failure.message()).second)
    Notify(failure.message());
}

void Logger::Record(Status status) {
  if (status.ok()) return;
  NoteFailure(status);
  unreported_.Update(std::move(status));
  needs_attention_ = true;
  RevokeFastPaths();
}

Status Logger::TakeUnreported() {
  needs_attention_ = !queues_records_;
  return std::exchange(unreported_, Status());
}

void Logger::StartBackground() {
  background_ = StartThreadWithoutSignals([this] { RunBackground(); });
}

void Logger::RunBackground() {
  pthread_setname_np(pthread_self(), "mlcomply-log");

  std::unique_lock lock(mutex_);
  std::chrono::microseconds interval = kIdleInterval;
  while (!stop_requested_.wait_for(lock, interval, [&] { return stopping_; })) {
    try {
      interval = WriteWaiting() >= kBusyRecords
                     ? kBusyInterval
                     : std::min<std::chrono::microseconds>(2 * interval, kIdleInterval);
    } catch (const std::exception& error) {
      Record(FailedCall(error.what()));
    }
  }
}

void Logger::StopBackground() {
  if (!background_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  stop_requested_.notify_one();
  background_.join();
}

CloseReport Logger::Close() {
  std::chrono::milliseconds limit = device_wait_at_close_;
  if (std::uncaught_exceptions() > 0)
    limit = std::min<std::chrono::milliseconds>(limit, kDeviceWaitAfterFailure);
  if (last_wait_failed_) {
    // A device that run_stop has given up on is not waited for again.
    const std::scoped_lock lock(mutex_);
    WriteWaiting();
  } else {
    WaitForSources(limit);
  }
  StopBackground();
  const SinkScope scope;
  // What is lost for good is said, however many failures came before.
  for (const Status& outcome : writer_.Close()) {
    if (!outcome.ok() && printed_.insert(outcome.message()).second) Notify(outcome.message());
    first_failure_.Update(outcome);
  }
  return {first_failure_, dropped_, ring_slots()};
}

}  // namespace mlcomply::internal
