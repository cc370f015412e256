#pragma once

#include <memory>

#include "compliance/suite/live_checker.h"
#include "compliance/training/log/checker.h"

namespace mlcomply::compliance {

// Its runs are TrainingRuns. Throws an Error if the checker has an official rule file, which needs a whole
// log.
std::unique_ptr<LiveChecker> MakeTrainingLiveChecker(const Checker& checker);

}  // namespace mlcomply::compliance
