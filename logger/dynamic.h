// Logging by keys that are known only at run time, as from C or Python. Every function is safe from any
// thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "logger/log.h"

namespace mlcomply {

// Returns the tag of a key, which lives as long as the process. A built-in key keeps its names in the other
// rounds and, unless `kind` is given, its kind. Its value's type is not checked.
const TagInfo& TagOfKey(std::string_view key, std::optional<Kind> kind, Delivery delivery);

// Returns a call site whose file name lives as long as the process.
CallSite LastingSite(std::string_view file, int64_t line);

struct DynamicRecord {
  Value value{};
  Value::Object metadata{};
  std::string name_space{};
  std::optional<double> time_ms{};  // It counts from 1970, and is the time of the call by default.
};

// `tag` and `site` are from the functions above.
Status LogDynamic(const TagInfo& tag, DynamicRecord record, CallSite site) noexcept;

// Writes a whole :::MLLOG line, whose JSON the caller vouches for, before it returns. Returns nothing if the
// record must be logged with LogDynamic: the round has another format, a sink reads events, or the line is
// near a limit.
std::optional<Status> LogFinishedLine(std::string_view line) noexcept;

// An interpreter runs its signal handlers only between calls. So under LogOptions::interruptible a call waits
// at most 20 ms for the reader of a full pipe, and the log is then behind. The binding calls FlushLog until
// it no longer is.
bool LogIsBehind() noexcept;

// Call it after an interrupted wait. The guard's end then waits a second at most for a reader or a device,
// and reports what is left.
void LimitWaitAtClose() noexcept;

// Notes that a caller's record could not be logged, so that it is printed and the guard's end reports it.
Status FailLog(const std::string& cause) noexcept;

}  // namespace mlcomply
