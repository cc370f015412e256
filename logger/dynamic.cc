#include "logger/dynamic.h"

#include <map>
#include <mutex>
#include <set>

#include "logger/core/installed.h"
#include "logger/core/logger.h"
#include "logger/process.h"
#include "logger/tags/registry.h"

namespace mlcomply {
namespace {

struct Interned {
  std::set<std::string, std::less<>> texts;
  std::map<std::tuple<const char*, std::optional<Kind>, Delivery>, TagInfo> tags;

  const std::string& Keep(std::string_view text) {
    const auto known = texts.find(text);
    return known != texts.end() ? *known : *texts.emplace(text).first;
  }
};

// It is never destroyed: a logger may still be writing while the process exits.
Interned& TheInterned() {
  static auto* interned = new Interned;
  return *interned;
}

}  // namespace

const TagInfo& TagOfKey(std::string_view key, std::optional<Kind> kind, Delivery delivery) {
  Interned& interned = TheInterned();
  const std::scoped_lock lock(internal::RegistryMutex());
  const std::string& name = interned.Keep(key);
  const auto [entry, fresh] = interned.tags.try_emplace({name.data(), kind, delivery});
  TagInfo& tag = entry->second;
  if (!fresh) return tag;
  const TagInfo* builtin = FindTag(name, LineFormat::kMllog);
  tag = builtin != nullptr ? *builtin : Tag<Any>(name);
  tag.kind = kind.value_or(tag.kind);
  tag.delivery = delivery;
  tag.lasting = delivery == Delivery::kPerStep ? &tag : nullptr;
  return tag;
}

CallSite LastingSite(std::string_view file, int64_t line) {
  Interned& interned = TheInterned();
  const std::scoped_lock lock(internal::RegistryMutex());
  return {interned.Keep(file).c_str(), line};
}

Status LogDynamic(const TagInfo& tag, DynamicRecord record, CallSite site) noexcept {
  using namespace internal;
  return WithLogger([&](Logger& logger, ThreadState& thread) {
    const uint64_t ticks = logger.Now();
    auto details = std::make_unique<RecordDetails>(RecordDetails{
        std::move(record.value), std::move(record.metadata), std::move(record.name_space), record.time_ms});
    const auto make = [&](const TagInfo* kept) {
      return QueuedRecord{kept, site.file, site.line, Scalar::Type::kNull, false,
                          0,    kNoStep,   ticks,     std::move(details)};
    };
    return logger.Submit(tag, make, thread);
  });
}

std::optional<Status> LogFinishedLine(std::string_view line) noexcept {
  using namespace internal;
  static constexpr Tag<Any> kFinishedLine("finished_line");
  bool taken = true;
  Status status = WithLogger([&](Logger& logger, ThreadState& thread) {
    taken = logger.takes_lines() && NeedsNoCare(line);
    if (!taken) return Status();
    const auto make = [&](const TagInfo* tag) {
      QueuedRecord record{.tag = tag, .ticks = logger.Now(), .details = std::make_unique<RecordDetails>()};
      record.details->finished_line = line;
      return record;
    };
    return logger.Submit(kFinishedLine, make, thread);
  });
  return taken ? std::optional(std::move(status)) : std::nullopt;
}

bool LogIsBehind() noexcept {
  using namespace internal;
  bool behind = false;
  WithLogger([&](Logger& logger, ThreadState&) {
    behind = logger.behind();
    return Status();
  });
  return behind;
}

void LimitWaitAtClose() noexcept {
  using namespace internal;
  WithLogger([](Logger& logger, ThreadState&) {
    logger.LimitWaitAtClose();
    return Status();
  });
}

Status FailLog(const std::string& cause) noexcept {
  using namespace internal;
  return WithLogger([&](Logger& logger, ThreadState&) { return logger.Fail(cause); });
}

}  // namespace mlcomply
