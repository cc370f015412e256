#pragma once

#include <string_view>

#include "base/json/value.h"

namespace mlcomply {

// The quick way through nearly all records: JSON as Python writes it, short, shallow and without escapes.
// Takes one such value off the front of `text`, and stores it unless `value` is null. If it returns
// false, the text may still be valid, and is for ParseJson to judge.
bool TakePlainJson(std::string_view& text, Value* value);

// The same for a string, whose content it returns as a view.
bool TakePlainString(std::string_view& text, std::string_view& content);

}  // namespace mlcomply
