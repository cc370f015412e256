// A job that is launched again often appends to its log. That breaks many rules, and has one cause.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/findings/finding.h"
#include "compliance/reader/place.h"

namespace mlcomply::compliance {

struct Attempts {
  int64_t count = 1;
  KeptPlace second;       // Where the second begins.
  int64_t last_line = 0;  // Where the last begins.
};

// Replaces the report's findings by one second-attempt, which is as grave as the gravest of them, so the
// verdict stays. `last` has the findings of the last attempt by itself, if they are known.
void FoldIntoSecondAttempt(Report& report, const Attempts& attempts,
                           const std::optional<std::vector<Finding>>& last);

}  // namespace mlcomply::compliance
