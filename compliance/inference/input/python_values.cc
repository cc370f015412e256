#include "compliance/inference/input/python_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/json/writer.h"

namespace mlcomply::compliance::inference {

std::optional<double> ToFloat(const Value& value) {
  const auto* text = value.As<std::string>();
  return text != nullptr ? ParseNumber<double>(*text) : value.ToNumber();
}

std::optional<int64_t> ToInteger(const Value& value) {
  if (const auto* text = value.As<std::string>()) return ParseNumber<int64_t>(*text);
  if (const auto* integer = value.As<int64_t>()) return *integer;
  if (const auto number = value.ToNumber(); number && std::abs(*number) < 9e18)
    return static_cast<int64_t>(*number);
  return std::nullopt;
}

bool IsTruthy(const Value& value) {
  if (const auto number = value.ToNumber()) return *number != 0;
  if (const auto* elements = value.As<Value::Array>()) return !elements->empty();
  if (const auto* members = value.As<Value::Object>()) return !members->empty();
  return !TextOf(&value).empty();
}

std::string ToPythonText(const Value& value) {
  if (const auto* text = value.As<std::string>()) return *text;
  if (const auto* flag = value.As<bool>()) return *flag ? "True" : "False";
  const auto quoted = [](const Value& part) {
    return part.As<std::string>() != nullptr ? "'" + ToPythonText(part) + "'" : ToPythonText(part);
  };
  std::vector<std::string> parts;
  if (const auto* elements = value.As<Value::Array>()) {
    for (const Value& element : *elements) parts.push_back(quoted(element));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  if (const auto* members = value.As<Value::Object>()) {
    for (const auto& [name, member] : *members) parts.push_back(quoted(name) + ": " + quoted(member));
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
  return value.is_null() ? "None" : ToJson(value);
}

}  // namespace mlcomply::compliance::inference
