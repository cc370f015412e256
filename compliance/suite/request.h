// What a user asks for, from the command line or from C.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json/value.h"

namespace mlcomply::compliance {

// An option's one declaration. It is the flag --NAME, and the member NAME of C's options with _ for each -.
struct Option {
  // Several ids may also stand in one text, with commas between them.
  enum class Type : uint8_t { kSwitch, kInteger, kNumber, kText, kTexts, kIds };

  bool IsFor(std::string_view command) const;

  std::string_view name;
  Type type;
  std::string_view commands;      // These take it. Spaces stand between them, and between the choices.
  std::string_view help;          // An option without help is hidden.
  std::string_view value_name{};  // As in "FILE".
  std::string_view choices{};
};

class Request {
 public:
  // Adds to a list, and replaces any other value. Null, false and an empty list leave the option unset.
  // Throws an Error for a value that the option does not take.
  void Set(const Option& option, const Value& value);

  void Unset(const Option& option) { values_.erase(option.name); }

  bool Has(const Option& option) const { return values_.contains(option.name); }
  std::string Text(const Option& option, std::string_view otherwise = "") const;
  std::vector<std::string> Texts(const Option& option) const;
  std::optional<double> Number(const Option& option) const;

  std::string command;
  std::vector<std::string> operands;
  std::function<std::string()> ask_for_password;

 private:
  std::map<std::string_view, Value::Array> values_;
};

}  // namespace mlcomply::compliance
