#pragma once

#include <string>

#include "compliance/submission/answers.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// Sets a result beside those of a round's folder that have its benchmark, division and accelerator. Throws an
// Error if it has no score, or nothing describes its system.
Ranking RankResult(const Checker& checker, const std::string& result, const std::string& round,
                   const ReadingOptions& options);

}  // namespace mlcomply::compliance
