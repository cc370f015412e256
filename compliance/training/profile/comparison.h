// How two runs or two results differ, and what makes one slower.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/submission/answers.h"
#include "compliance/training/profile/profile.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// The seconds by which B is slower than A, by cause. The parts add up to `total`.
//
// Training time is progress times the seconds per unit of progress. A change of either is valued at the mean
// of the other over both sides, so swapping A and B changes only the signs.
struct TimeGap {
  double total;
  double convergence;
  double throughput;
  double evaluation;
  double scaling;  // From the factors of the convergence test.
};

struct Comparison {
  Profile a{};
  Profile b{};
  std::vector<SettingDifference> differences{};
  std::vector<SettingDifference> system_differences{};  // Empty unless both systems are described.
  std::optional<TimeGap> gap{};
  std::string why_no_gap{};
};

// Each path is a log, or a result's folder. A result stands for the mean of the runs that its score keeps.
// Throws an Error if one cannot be read, or a result has no score.
Comparison Compare(const Checker& checker, const std::string& a, const std::string& b,
                   const ReadingOptions& options = {});

// It comes from the submission that holds the log, or else from the log itself. It is null if neither has
// one.
Value DescriptionOfSystem(const std::string& log, Ruleset ruleset);

}  // namespace mlcomply::compliance
