#pragma once

#include <vector>

#include "bindings/c/boundary.h"

namespace mlcomply::bindings {

// The members of options_json. Those that nobody takes are mistakes.
class Flags {
 public:
  explicit Flags(const char* json) : members_(ParseObjectArgument(json, "the options")) {}

  // It is null for an option that is not given.
  Value TakeValue(std::string_view name) {
    known_.append(" ").append(name);
    const auto member = std::ranges::find(members_, name, &Value::Object::value_type::first);
    if (member == members_.end()) return {};
    Value value = std::move(member->second);
    members_.erase(member);
    return value;
  }

  template <class T>
  T Take(std::string_view name, const T& otherwise = {}) {
    const Value value = TakeValue(name);
    if (!value.is_null() && value.As<T>() == nullptr)
      throw Error("the option " + std::string(name) + " has the wrong type");
    return value.is_null() ? otherwise : *value.As<T>();
  }

  double TakeNumber(std::string_view name, double otherwise) {
    for (auto& [key, value] : members_) {
      if (key == name && value.As<int64_t>() != nullptr) value = static_cast<double>(*value.As<int64_t>());
    }
    return Take<double>(name, otherwise);
  }

  std::vector<std::string> TakeTexts(std::string_view name) {
    std::vector<std::string> texts;
    for (const Value& each : Take<Value::Array>(name)) {
      if (each.As<std::string>() == nullptr)
        throw Error("the option " + std::string(name) + " is a list of texts");
      texts.push_back(*each.As<std::string>());
    }
    return texts;
  }

  void Finish() const {
    if (!members_.empty())
      throw Error("there is no option " + members_.front().first + "; choose from:" + known_);
  }

 private:
  Value::Object members_;
  std::string known_;
};

}  // namespace mlcomply::bindings
