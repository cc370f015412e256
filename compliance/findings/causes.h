// The files of a submission tend to share their faults, so people are shown causes and not single findings.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compliance/findings/finding.h"

namespace mlcomply::compliance {

// These findings have one cure. The first stands for all, and each is one of the places.
using FindingGroup = std::vector<const Finding*>;

// A second rank repeats every key of a log, and that is one fault.
inline bool HasOneCauseForAllKeys(const Finding& finding) { return finding.Is(RuleId::kRepeatedKey); }

// Errors come first. The groups point into `findings`, and include the hidden ones.
std::vector<FindingGroup> GroupByCause(const std::vector<Finding>& findings);

struct CauseCounts {
  std::array<int64_t, 3> by_severity{};
  int64_t hidden = 0;
};
CauseCounts CountCauses(const std::vector<Finding>& findings);

std::string_view SeverityName(Severity severity);

}  // namespace mlcomply::compliance
