// What the closed division asks of a run, once its batch size is chosen.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/rules/round_rules.h"

namespace mlcomply::compliance {

struct Setting {
  std::string key;
  Value value{};            // Null if the rules leave a choice.
  std::string condition{};  // In words, if they do.
  bool official = true;     // False if only the written rules ask for it, and not the official checker.
};

// Evaluations are due at first, first + every, and so on.
struct EvaluationSchedule {
  // `number` counts from 1.
  double At(int64_t number) const;

  double first;
  double every;
};

struct Requirements {
  std::vector<Setting> settings{};
  std::vector<std::vector<std::string>> keys{};  // The log needs one key of each list.
  std::optional<EvaluationSchedule> schedule{};
  std::string batch_condition{};  // What the batch size must be; empty unless it is not.
};

Requirements RequirementsAt(const RoundRules& rules, const std::string& benchmark,
                            std::optional<int64_t> batch);

}  // namespace mlcomply::compliance
