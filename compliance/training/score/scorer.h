#pragma once

#include <span>
#include <string>
#include <vector>

#include "compliance/training/score/rcp_check.h"
#include "compliance/training/score/result.h"

namespace mlcomply::compliance {

struct ScoreOptions {
  RcpOptions rcp{};
  ReadingOptions reading{};
  bool weak_scaling = false;  // Also set by the folder's place, weak/BENCHMARK in an HPC submission.
  bool as_closed = false;     // Tests convergence in any division, as the official RCP checker does.
};

// Scores the logs of a folder, and writes nothing. Throws an Error if it cannot be listed or holds no log.
Result ScoreFolder(const Checker& checker, const std::string& folder, const ScoreOptions& options = {});

// The two halves of that, for a caller who has the runs and adds findings in between. `result` comes with
// all that stands above its `minutes`.
void Score(Result& result, const RuleBook& book, const RcpOptions& options);
void Finish(Result& result, const CheckOptions& options);

// Names the first run that differs from an earlier one, for each hyperparameter.
void AdviseOnHyperparameters(Result& result);

// A rule file need not be for each run. Takes that advice out of the runs' reports, and returns it once, as a
// finding on `folder`, for each file that applied to none.
std::vector<Finding> TakeUnusedRules(std::span<Result> results, const std::string& folder);

// Whether a result's findings leave a pass. --werror has had its say on the runs by then.
bool ResultPasses(const std::vector<Finding>& findings, const CheckOptions& options);

}  // namespace mlcomply::compliance
