// The subcommands of mlcomply. Each returns the exit status, and may throw an Error.
#pragma once

#include <string>
#include <vector>

#include "compliance/checker.h"
#include "compliance/cli/console.h"
#include "compliance/parallel.h"

namespace mlcomply::compliance {

inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNotChecked = 2;

struct CheckCommand {
  std::vector<std::string> paths;
  CheckOptions options;
  OutputOptions output;
  int jobs = DefaultJobs();
};

int RunCheck(const CheckCommand& command);

// The common rules if `benchmark` is empty, and both divisions if `division` is.
int RunRules(const std::string& benchmark, const std::string& division, const CheckOptions& options);

// Every tag if `model` is empty.
int RunTags(const std::string& model, const std::string& usage, const std::string& round);

}  // namespace mlcomply::compliance
