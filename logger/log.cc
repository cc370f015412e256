#include "logger/log.h"

#include "logger/core/installed.h"
#include "logger/core/logger.h"

namespace mlcomply {
namespace internal {
namespace {

// It is not inlined, so that the fast path needs hardly any stack.
[[gnu::noinline]] Status LogScalarSlowly(const TagInfo& tag, Scalar value, int64_t step,
                                         CallSite site) noexcept {
  return WithLogger([&](Logger& logger, ThreadState& thread) {
    const uint64_t ticks = logger.Now();
    const auto make = [&](const TagInfo* kept) {
      return QueuedRecord{kept, site.file, site.line, value.type, false, value.bits, step, ticks, nullptr};
    };
    return logger.Submit(tag, make, thread);
  });
}

}  // namespace

Status LogScalar(const TagInfo& tag, Scalar value, int64_t step, CallSite site) noexcept {
  const auto make = [&] {
    return QueuedRecord{tag.lasting,          site.file, site.line, value.type, false, value.bits, step,
                        TickClock::FastNow(), nullptr};
  };
  if (tag.lasting != nullptr && fast_path.TryPush(make)) [[likely]]
    return {};
  return LogScalarSlowly(tag, value, step, site);
}

Status LogRecord(const TagInfo& tag, const ValueRef& value, const ValueRef& metadata,
                 CallSite site) noexcept {
  return WithLogger([&](Logger& logger, ThreadState& thread) {
    const uint64_t ticks = logger.Now();
    auto details = std::make_unique<RecordDetails>(
        RecordDetails{value.ToValue(), metadata.is_scalar() ? Value(Value::Object()) : metadata.ToValue()});
    const auto make = [&](const TagInfo* kept) {
      return QueuedRecord{kept, site.file, site.line, Scalar::Type::kNull, false,
                          0,    kNoStep,   ticks,     std::move(details)};
    };
    return logger.Submit(tag, make, thread);
  });
}

}  // namespace internal

bool LogsTag(const TagInfo& tag) noexcept {
  bool logged = false;
  if (!LoggingEnabled()) return logged;
  internal::WithLogger([&](internal::Logger& logger, internal::ThreadState&) {
    const LineFormat format = FormatOf(logger.ruleset());
    logged =
        !tag.NameIn(format).empty() && (format != LineFormat::kV05 || logger.model().HasV05Tag(tag.v05_name));
    return Status();
  });
  return logged;
}

Status FlushLog() noexcept {
  if (!LoggingEnabled()) return {};
  return internal::WithLogger(
      [](internal::Logger& logger, internal::ThreadState&) { return logger.Flush(); });
}

Status LogStatus() noexcept {
  if (!LoggingEnabled()) return {};
  return internal::WithLogger([](internal::Logger& logger, internal::ThreadState&) { return logger.Poll(); });
}

}  // namespace mlcomply
