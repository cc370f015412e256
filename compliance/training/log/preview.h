// What the rules say of a run whose log is still being written.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compliance/training/log/checker.h"

namespace mlcomply::compliance {

struct Preview {
  Ruleset ruleset;
  std::string progress = "epoch_num";  // The metadata that the convergence test reads.
  EpochUnit epoch_unit = EpochUnit::kEpochs;
  std::vector<std::string> missing_keys{};  // The log fails unless these follow.
  std::optional<bool> target_reached{};     // It is empty if none of the values is held against a target.
};

// Judges a run that has logged one record for each member of `values`. The round is the one that the checker
// would infer for a log of that date.
Preview PreviewRun(const Checker& checker, const std::string& benchmark, const Value::Object& values,
                   double date_ms);

}  // namespace mlcomply::compliance
