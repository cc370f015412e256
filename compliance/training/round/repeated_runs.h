#pragma once

#include <map>
#include <string>
#include <vector>

#include "compliance/training/audit/audit.h"

namespace mlcomply::compliance {

// The path of each run, beginning with the name of the folder that was given.
using EarlierRuns = std::map<Fingerprint, std::string>;

// Throws an Error if a folder holds no run, has a log that cannot be read, or is one of `audited`.
EarlierRuns ReadEarlierRuns(const RuleBook& book, const std::vector<std::string>& folders,
                            const std::vector<std::string>& audited, const ReadingOptions& options);

// Adds resubmitted-run for an earlier run, and duplicate-run for one that two organisations have.
void AdviseOnRepeatedRuns(std::vector<Audit>& audits, const EarlierRuns& earlier,
                          const CheckOptions& options);

}  // namespace mlcomply::compliance
