// Log calls. Under the null logger, the default, each is one load and one branch.
//
// They are safe from any thread and never throw. A failed status means that the log is incomplete or
// inexact. The first failure is also printed on standard error and returned by ScopedLogger::Close().
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>

#include "base/status.h"
#include "logger/argument.h"
#include "logger/tags/tags.h"

namespace mlcomply {
namespace internal {

class Logger;

inline constinit std::atomic<Logger*> current_logger{nullptr};
inline constexpr int64_t kNoStep = std::numeric_limits<int64_t>::min();

Status LogScalar(const TagInfo& tag, Scalar value, int64_t step, CallSite site) noexcept;
Status LogRecord(const TagInfo& tag, const ValueRef& value, const ValueRef& metadata, CallSite site) noexcept;

}  // namespace internal

// Whether a real logger is installed. Use it to skip work that only a log call needs.
inline bool LoggingEnabled() { return internal::current_logger.load(std::memory_order_relaxed) != nullptr; }

// Log(tag::kRunStart);  Log(tag::kRunStop, {{"status", "success"}});
template <class T>
requires std::is_void_v<T>
inline Status Log(const Tag<T>& tag, const Metadata& metadata = {}, CallSite site = CallSite::Here()) {
  if (!LoggingEnabled()) [[likely]]
    return {};
  return internal::LogRecord(tag, {}, ValueRef(metadata.ref), site);
}

// Log(tag::kSeed, 7);  Log(tag::kEvalAccuracy, 0.76, {{"epoch_num", 4}});
template <class T>
inline Status Log(const Tag<T>& tag, const Argument<ValueTypeOf<T>()>& value, const Metadata& metadata = {},
                  CallSite site = CallSite::Here()) requires(!std::is_void_v<T>) {
  if (!LoggingEnabled()) [[likely]]
    return {};
  if (value.ref.is_scalar() && metadata.ref.is_scalar()) {
    return internal::LogScalar(tag, value.ref.scalar(), internal::kNoStep, site);
  }
  return internal::LogRecord(tag, ValueRef(value.ref), ValueRef(metadata.ref), site);
}

// Log(tag::kTrainLoss, loss, Step{step}); the fastest call, with a kPerStep tag.
template <class T>
requires std::is_arithmetic_v<T>
inline Status Log(const Tag<T>& tag, const Argument<ValueTypeOf<T>()>& value, std::same_as<Step> auto step,
                  CallSite site = CallSite::Here()) {
  if (!LoggingEnabled()) [[likely]]
    return {};
  return internal::LogScalar(tag, value.ref.scalar(), step.number, site);
}

// A tag of type Any may go without a value.
inline Status Log(const Tag<Any>& tag, CallSite site = CallSite::Here()) {
  return Log(tag, nullptr, {}, site);
}

// Whether a logger is installed whose round, and in 0.5.0 whose model, has the tag.
bool LogsTag(const TagInfo& tag) noexcept;

// Writes every queued record, and every deferred value that has been produced, before it returns.
Status FlushLog() noexcept;

// Returns a failure that no call has returned yet, such as a full disk under deferred values. It is
// cheap enough for every step.
Status LogStatus() noexcept;

}  // namespace mlcomply
