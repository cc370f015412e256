#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compliance/inference/options.h"
#include "compliance/suite/live_checker.h"

namespace mlcomply::compliance::inference {

// `expected_logs` are followed although no process of the job is seen to write them.
std::unique_ptr<LiveChecker> MakeLoadGenChecker(const Options& options,
                                                std::vector<std::string> expected_logs);

}  // namespace mlcomply::compliance::inference
