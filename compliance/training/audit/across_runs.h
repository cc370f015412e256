// Advice that only a comparison of runs, with each other and with their place, can give.
#pragma once

#include <string>
#include <vector>

#include "compliance/training/audit/system_description.h"
#include "compliance/training/score/result.h"

namespace mlcomply::compliance {

void AdviseOnDuplicates(std::vector<Result>& results);

void AdviseOnIdentity(Result& result, const System& system, const std::string& organisation);

}  // namespace mlcomply::compliance
