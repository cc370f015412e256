// What a batch size commits a closed result to, before its runs are made.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/training/jobs/job_outputs.h"
#include "compliance/training/plan/requirements.h"
#include "compliance/training/score/rcp_check.h"

namespace mlcomply::compliance {

struct PlanOptions {
  std::vector<std::string> logs{};  // Finished runs, or folders of them.
  RcpOptions rcp{};
  ReadingOptions reading{};
};

struct PlannedEvaluation {
  int64_t number;  // From 1.
  double progress;
};

struct PlannedPoint {
  RcpPoint point;
  Value::Object hyperparameters;  // The reference runs had these, as far as they are known.
};

struct Plan {
  Ruleset ruleset{};
  Benchmark benchmark{};
  std::optional<int64_t> batch{};  // Without one, the plan has only what holds for all.
  Requirements requirements{};

  std::optional<RcpCurve> curve{};  // Empty if the benchmark has no convergence test.
  std::vector<PlannedPoint> points{};
  // What `score` tests against. Below the reference's batch sizes that is the smallest, and above there is
  // none.
  std::optional<RcpPoint> reference{};
  bool covered = false;           // The batch size lies within those of the reference.
  std::vector<double> nearest{};  // The batch sizes whose points are used, or else the largest.

  // The two evaluations between which the limit falls, if the rules give a schedule.
  std::optional<PlannedEvaluation> last_too_early{};
  std::optional<PlannedEvaluation> first_allowed{};

  std::vector<Run> finished{};  // Those that have died are among them.
  std::vector<LeftOut> left_out{};
  std::optional<double> risk{};  // That the whole set fails.

  bool passed = false;  // A result with this batch size can pass, and the finished runs do not rule that out.
};

// Without a ruleset in the checker, the round is that of the logs, or else the benchmark's newest. Throws an
// Error for an unknown benchmark, and for logs of which none is a finished run of this plan.
Plan MakePlan(const Checker& checker, const std::string& benchmark, std::optional<int64_t> batch,
              const PlanOptions& options = {});

}  // namespace mlcomply::compliance
