#pragma once

#include <optional>
#include <string>

#include "compliance/findings/finding.h"
#include "compliance/inference/rules/round_rules.h"

namespace mlcomply::compliance::inference {

// What a log is judged against, beyond what it says itself.
struct RunContext {
  const RoundRules& rules;
  const Model* model = nullptr;        // Without one, only what holds for every model is checked.
  std::optional<Scenario> scenario{};  // The result's, which may be derived from the log's.
  std::string division = "closed";
  std::string test{};  // "TEST01" for the run of a compliance test.
  bool submission_exceptions = false;
  // The run has just begun. Settings that spoil it are then errors, even those that the official checker
  // passes.
  bool live = false;

  Severity SeverityOfBadSetting() const { return live ? Severity::kError : Severity::kAdvice; }
};

}  // namespace mlcomply::compliance::inference
