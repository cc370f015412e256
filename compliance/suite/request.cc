#include "compliance/suite/request.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/json/writer.h"
#include "base/status.h"
#include "base/text/strings.h"

namespace mlcomply::compliance {
namespace {

using Type = Option::Type;

// The command line gives every value as text.
Value Converted(const Option& option, const Value& value) {
  const auto refuse = [&](std::string_view wanted) {
    return Error(
        fmt::format("--{} has the wrong type or value, {}; give {}", option.name, ToJson(value), wanted));
  };
  const auto* text = value.As<std::string>();
  Value converted = value;
  if (option.type == Type::kSwitch) {
    if (value.As<bool>() == nullptr) throw refuse("true or false");
  } else if (option.type == Type::kInteger || option.type == Type::kNumber) {
    const double number = (text != nullptr ? ParseNumber<double>(*text) : value.ToNumber()).value_or(NAN);
    const bool whole = std::abs(number) < 0x1p53 && number == std::trunc(number);
    if (option.type == Type::kInteger ? !whole : std::isnan(number))
      throw refuse(option.type == Type::kInteger ? "a whole number" : "a number");
    converted = whole ? Value(static_cast<int64_t>(number)) : Value(number);
  } else if (text == nullptr) {
    throw refuse("a text");
  }
  if (option.choices.empty()) return converted;
  const std::string spelt = option.type == Type::kInteger ? ToJson(converted) : LowerCase(*text);
  if (std::ranges::count(Split(option.choices, ' '), spelt) == 0)
    throw refuse("one of: " + ReplaceAll(std::string(option.choices), " ", ", "));
  return option.type == Type::kInteger ? converted : spelt;
}

}  // namespace

bool Option::IsFor(std::string_view command) const {
  return std::ranges::count(Split(commands, ' '), command) > 0;
}

void Request::Set(const Option& option, const Value& value) {
  const bool is_list = option.type == Type::kTexts || option.type == Type::kIds;
  if (value.is_null() || (value.As<bool>() != nullptr && !*value.As<bool>())) return;
  if (const auto* elements = value.As<Value::Array>(); elements != nullptr && is_list) {
    for (const Value& element : *elements) Set(option, element);
  } else if (option.type == Type::kIds && Contains(TextOf(&value), ",")) {
    for (const std::string_view id : Split(TextOf(&value), ',')) {
      if (!id.empty()) Set(option, Strip(id));
    }
  } else {
    Value converted = Converted(option, value);
    if (!is_list) values_[option.name].clear();
    values_[option.name].push_back(std::move(converted));
  }
}

std::string Request::Text(const Option& option, std::string_view otherwise) const {
  return std::string(Has(option) ? TextOf(values_.at(option.name).data()) : otherwise);
}

std::vector<std::string> Request::Texts(const Option& option) const {
  std::vector<std::string> texts;
  if (!Has(option)) return texts;
  for (const Value& value : values_.at(option.name)) texts.emplace_back(TextOf(&value));
  return texts;
}

std::optional<double> Request::Number(const Option& option) const {
  return Has(option) ? values_.at(option.name).front().ToNumber() : std::nullopt;
}

}  // namespace mlcomply::compliance
