#pragma once

#include <string_view>

#include "compliance/rules/rule.h"

namespace mlcomply::compliance {

// Throws an Error of the form "name:line: mistake". A file may have 1 MiB and, with its aliases
// expanded, 100,000 entries.
RuleFile ParseRuleFile(std::string_view name, std::string_view yaml);

}  // namespace mlcomply::compliance
