// The runs that a model's results need.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/inference/options.h"
#include "compliance/inference/rules/round_rules.h"

namespace mlcomply::compliance::inference {

struct PlannedRun {
  std::string name;  // As in "Offline/performance", "Offline/accuracy" or "Offline/TEST01".
  double samples;
  double seconds;
  std::string user_conf;
  std::string audit_config{};  // It is empty unless the run is a test's.
};

struct PlannedScenario {
  Scenario scenario;
  double rate;          // It counts queries a second, or in Offline samples.
  std::string grounds;  // It says where the rate is from, and is empty for LoadGen's default.
  std::vector<PlannedRun> runs{};
};

struct Plan {
  const RoundRules& rules;
  const Model& model;
  std::vector<PlannedScenario> scenarios{};
};

struct PlanOptions {
  Options common{};  // Its model is planned, in its scenario or else in all that the type of system needs.
  std::string system_type{};
  std::optional<double> rate{};
  std::vector<std::string> trials{};  // These are logs of performance runs.
};

// Throws an Error for a model, a scenario or a trial that does not fit.
Plan MakePlan(const PlanOptions& options);

// Writes FOLDER/NAME/user.conf and audit.config for each run, and returns their paths. Throws an Error,
// before it writes any, if one exists with other content.
std::vector<std::string> WritePlan(const Plan& plan, const std::string& folder);

// Returns the scenarios that the closed division asks of the model. Of Server and Interactive it gives
// Server. Without a type of system, it takes datacenter if the model has that.
std::vector<Scenario> RequiredScenarios(const Model& model, std::string_view system_type);

}  // namespace mlcomply::compliance::inference
