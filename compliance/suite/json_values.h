// How every command writes a verdict, a list, and a figure or a name that may not exist.
#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>

#include "base/json/value.h"

namespace mlcomply::compliance {

inline Value OrNull(std::optional<double> number) {
  return number && std::isfinite(*number) ? Value(*number) : Value();
}
inline Value OrNull(const std::string& text) { return text.empty() ? Value() : Value(text); }
inline Value Verdict(bool passed) { return passed ? "pass" : "fail"; }

template <class Items, class Convert = std::identity>
Value ToArray(const Items& items, const Convert& convert = {}) {
  Value::Array array;
  for (const auto& item : items) array.emplace_back(std::invoke(convert, item));
  return array;
}

}  // namespace mlcomply::compliance
