#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "base/json/reader.h"
#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// The line from the format's last marker on; empty if it has none.
std::string_view FindRecord(std::string_view line, LineFormat format);

using KeyFilter = std::function<bool(std::string_view key)>;

// Reads what FindRecord returned. It accepts the records that the official parsers accept. Where `wanted`
// says no, the record is validated all the same, but only the event's key and time can be relied on.
std::optional<ParseFault> ParseRecord(std::string_view record, LineFormat format, Event& event,
                                      const KeyFilter& wanted = {});

}  // namespace mlcomply::compliance
