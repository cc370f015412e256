#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compliance/suite/live_checker.h"
#include "compliance/training/log/log_check.h"
#include "compliance/training/score/run_reader.h"

namespace mlcomply::compliance {

// The check of one Training run in progress. Besides the findings of `check`, it advises on a run that is
// lost although its log may pass.
class TrainingRun : public LiveRun {
 public:
  explicit TrainingRun(std::shared_ptr<const Checker> checker) { Start(std::move(checker)); }

  void Accept(const MarkedLine& line);

  // Judges the lines so far anew, unless the run has started.
  void Reconfigure(const std::shared_ptr<const Checker>& checker);

  const RunStatus& Status() override;
  std::vector<LiveFinding> TakeFindings() override;
  Answer Judge(Extent extent) override;
  bool AwaitsEvaluation() override;

  Report ReportOn(Extent extent);

  // Whether TakeFindings has returned one like it.
  bool WasTaken(const Finding& finding) const;

 private:
  void Start(std::shared_ptr<const Checker> checker);
  void ConsultReference();
  void AdviseOnSeed();

  std::shared_ptr<const Checker> checker_;
  std::optional<RunReader> reader_;
  std::optional<LogCheck> check_;
  // It has the lines until run_start, unless they are very many.
  std::optional<std::vector<std::pair<std::string, MarkedLine>>> opening_{std::in_place};
  bool rules_may_change_ = false;
  std::vector<Finding> withheld_;
  RunStatus status_;
  bool consulted_ = false;
  std::vector<Finding> advice_;
  size_t advice_taken_ = 0;
};

}  // namespace mlcomply::compliance
