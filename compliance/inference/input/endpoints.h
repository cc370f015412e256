#pragma once

#include <string>

#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/rules/round_rules.h"

namespace mlcomply::compliance::inference {

// An endpoints result has no LoadGen logs. Its files are given LoadGen's keys, so that the same checks apply.
struct EndpointsLogs {
  DetailLog performance;
  DetailLog
      accuracy;  // It has the first score as "accuracy_score", and a second as "further_accuracy_score".
};

// Reads config.yaml, performance/result_summary.json and accuracy/accuracy_results.json. Throws an
// InputError.
EndpointsLogs ReadEndpoints(const std::string& folder, const RoundRules& rules);

}  // namespace mlcomply::compliance::inference
