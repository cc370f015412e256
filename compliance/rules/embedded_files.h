#pragma once

#include <span>
#include <string_view>

namespace mlcomply::compliance {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

// The files of rules/data, which the build puts into the program.
std::span<const EmbeddedFile> EmbeddedRuleFiles();

}  // namespace mlcomply::compliance
