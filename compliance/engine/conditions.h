// Applies a rule's conditions to one record, and puts them into words.
#pragma once

#include <cstdint>
#include <string>

#include "compliance/engine/history.h"
#include "compliance/rules/rule.h"

namespace mlcomply::compliance {

struct Outcome {
  enum class Kind : uint8_t {
    kHolds,
    kWrongValue,
    kWrongType,  // Such as a text where numbers are compared.
    kNoSubject,
    kTooEarly,      // `needed_key` has not been logged yet.
    kUncomputable,  // `needed_key` has a value that cannot be used.
  };

  Kind kind = Kind::kHolds;
  std::string_view needed_key{};
  double distance = 0;  // From the subject to the bound that it misses.

  bool holds() const { return kind == Kind::kHolds; }
};

// `history` is that of the records before this one.
Outcome Apply(const Condition& condition, const Event& event, const History& history);

// Python's `in`: for a list it looks for an element, and for a text a part of it.
bool Has(const Event& event, const Path& path);

// "at least 0.9 and below 1". A formula is given as its number.
std::string DescribeExpected(const Condition& condition, const History& history);
std::string DescribeFound(const Condition& condition, const Event& event, const History& history);

// "opt_name", "the metadata epoch_count of block_start".
std::string DescribeSubject(const Path& path, const std::string& key);

// As JSON, cut to a length that fits in a message.
std::string Show(const Value& value);
std::string Shorten(const std::string& json);

}  // namespace mlcomply::compliance
