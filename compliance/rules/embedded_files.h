#pragma once

#include <span>

#include "compliance/yaml/yaml_node.h"

namespace mlcomply::compliance {

// The files of rules/data, which the build puts into the program.
std::span<const YamlTable> EmbeddedRuleFiles();

}  // namespace mlcomply::compliance
