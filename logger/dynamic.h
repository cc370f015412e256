// Logging by keys that are known only at run time, as from C or Python. Safe from any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "logger/log.h"

namespace mlcomply {

// The tag of a key, which lives as long as the process. A built-in key keeps its names in the other
// rounds and, unless `kind` is given, its kind. Its value's type is not checked.
const TagInfo& TagOfKey(std::string_view key, std::optional<Kind> kind, Delivery delivery);

// A call site whose file name lives as long as the process.
CallSite LastingSite(std::string_view file, int64_t line);

struct DynamicRecord {
  Value value{};
  Value::Object metadata{};
  std::string name_space{};
  std::optional<double> time_ms{};  // Since 1970; the time of the call by default.
};

// `tag` and `site` are from the functions above.
Status LogDynamic(const TagInfo& tag, DynamicRecord record, CallSite site) noexcept;

// Notes that a caller's record could not be logged, so that it is printed and the guard's end reports it.
Status FailLog(const std::string& cause) noexcept;

}  // namespace mlcomply
