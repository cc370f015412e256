#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compliance/inference/options.h"
#include "compliance/inference/power/power.h"
#include "compliance/inference/run/margins.h"
#include "compliance/inference/run/run_check.h"

namespace mlcomply::compliance::inference {

struct Organisation {
  std::string folder{};
  std::string name{};
  std::string division{};  // Empty if the folder is not inside a division's; each system then names its own.
};

// A system's description, which its results share.
struct System {
  std::string_view Text(std::string_view field) const { return TextOf(description.Find(field)); }
  // It counts those of all nodes, and is 0 where the description does not say.
  double accelerators() const;

  Organisation organisation{};
  std::string name{};
  std::string division{};
  std::string path{};
  Value description{};  // Null if it is missing or broken.
  Value model_mapping{};
  std::string private_id{};
  Findings findings{};
};

// The verdict on a scenario's folder, or on one log.
struct Result : Report {
  std::string name{};  // From the division's folder on, as in "closed/Org/results/System/model/Offline".
  std::shared_ptr<const System> system{};  // Null outside a submission.
  std::string model_folder{};
  std::string scenario{};  // As the folder or the log spells it.
  std::string logged_scenario{};
  bool model_guessed = false;  // From the size of the data set.
  std::optional<Figure> figure{};
  std::optional<Power> power{};
  std::vector<std::pair<std::string, std::string>> accuracy{};  // Each metric, as accuracy.txt spells it.
  std::vector<Margin> margins{};
  std::string fingerprint{};  // It is that of the performance run's log.
  Value weight_data_types{};
  Value design_power_watts{};
};

// Reads and checks systems/NAME.json.
System CheckSystem(const Organisation& organisation, const std::string& name, const RoundRules& rules,
                   const Options& options);

// Checks that the model has the scenarios that it needs. A miss fails all of its results on that system.
Findings CheckModelFolder(const System& system, const std::string& model, const RoundRules& rules);

// Gives the official checker's verdict on one result. It reads only, and may run on several threads at once.
// The system's findings count for the verdict, and are not among the result's.
Result CheckResult(std::shared_ptr<const System> system, const std::string& model, const Findings& of_model,
                   const std::string& scenario, const RoundRules& rules, const Options& options);

// The same for a result's folder outside a submission, as far as its own files go.
Result CheckLoneResult(const std::string& folder, const RunContext& context, const Options& options);

}  // namespace mlcomply::compliance::inference
