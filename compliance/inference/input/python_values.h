// JSON values as Python treats them, since the official checker's verdict depends on that.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/json/value.h"
#include "base/text/strings.h"

namespace mlcomply::compliance::inference {

// These give what Python's float() and int() give, and nothing where those raise an exception.
std::optional<double> ToFloat(const Value& value);
std::optional<int64_t> ToInteger(const Value& value);

// It is false for null, false, 0, "", [] and {}.
bool IsTruthy(const Value& value);

// It spells a value as Python's str() does: True, None, and a string without quotes.
std::string ToPythonText(const Value& value);

}  // namespace mlcomply::compliance::inference
