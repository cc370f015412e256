#include "logger/log.h"

#include "logger/core/installed.h"
#include "logger/core/logger.h"

namespace mlcomply {
namespace internal {

Status LogScalar(const TagInfo& tag, Scalar value, int64_t step, CallSite site) noexcept {
  return WithLogger([&](Logger& logger, ThreadState& thread) {
    return logger.Submit({&tag, site.file, site.line, value.type, value.bits, step, logger.Now(), nullptr},
                         thread);
  });
}

Status LogRecord(const TagInfo& tag, const ValueRef& value, Fields metadata, CallSite site) noexcept {
  return WithLogger([&](Logger& logger, ThreadState& thread) {
    QueuedRecord record{&tag, site.file, site.line, Scalar::Type::kNull, 0, kNoStep, logger.Now(), nullptr};
    record.details =
        std::make_unique<RecordDetails>(RecordDetails{value.ToValue(), ValueRef(metadata).ToValue()});
    return logger.Submit(std::move(record), thread);
  });
}

}  // namespace internal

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
