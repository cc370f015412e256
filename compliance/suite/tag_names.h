#pragma once

#include <array>
#include <string_view>

#include "logger/tags/tag.h"

namespace mlcomply::compliance {

// It is how `mlcomply tags` calls the type of a tag's value.
inline std::string_view TypeNameOf(const TagInfo& tag) {
  static constexpr std::array kNames = {"-", "bool", "integer", "number", "text", "list", "object", "any"};
  return kNames[static_cast<size_t>(tag.type)];
}

}  // namespace mlcomply::compliance
