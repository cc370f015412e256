#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "logger/json/value.h"

namespace mlcomply::compliance {

struct ParseFault {
  std::string cause;
  bool past_limit = false;  // The text may be valid, but is nested too deeply.
};

// Accepts what Python's json.loads accepts when the bytes are read as Latin-1, NaN and Infinity
// included. Strings keep their bytes. Integers beyond 64 bits become reals.
std::optional<ParseFault> ParseJson(std::string_view text, Value& value);

}  // namespace mlcomply::compliance
