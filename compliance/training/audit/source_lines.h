#pragma once

#include <string>
#include <vector>

#include "compliance/training/audit/submission_rules.h"
#include "compliance/training/score/result.h"

namespace mlcomply::compliance {

// Holds the logs against the submitted code: there must be some, with the files and the lines that they name.
void AdviseOnCode(std::vector<Result>& results, const std::string& organisation,
                  const SubmissionRules& rules);

}  // namespace mlcomply::compliance
