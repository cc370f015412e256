#pragma once

#include <string>

#include "compliance/rules/round_rules.h"

namespace mlcomply::compliance {

// What a log must hold, in words. Without a benchmark, what every log must; without a division, for both.
std::string RenderRuleSheet(const RoundRules& rules, const RuleFileHead* benchmark,
                            const std::string& division);

}  // namespace mlcomply::compliance
