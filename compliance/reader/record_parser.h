#pragma once

#include <optional>
#include <string_view>

#include "compliance/reader/json_reader.h"
#include "logger/event.h"
#include "logger/ruleset.h"

namespace mlcomply::compliance {

// The line from the format's last marker on; empty if it has none.
std::string_view FindRecord(std::string_view line, LineFormat format);

// Reads what FindRecord returned. It accepts the records that the official parsers accept.
std::optional<ParseFault> ParseRecord(std::string_view record, LineFormat format, Event& event);

}  // namespace mlcomply::compliance
