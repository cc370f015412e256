#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "compliance/training/log/checker.h"

namespace mlcomply::compliance {

struct FollowOptions {
  // How long after its last record a finished log that passes is taken to be whole.
  std::chrono::duration<double> settling{2};
  // The wait ends once the file is silent for so long.
  std::optional<std::chrono::duration<double>> idle{};
  // Gets the findings that do not end the wait, as they come.
  std::function<void(const Finding&)> on_finding{};
  std::function<void(const std::string&)> on_notice{};
};

// Reads a file as it grows, also one that does not exist yet. It returns a partial report at the first
// setting that dooms the job. Otherwise it returns the verdict on the first run that fails, or else on the
// last. A file that is replaced or cut short is read anew. Throws an Error if it cannot be read.
Report FollowLog(const Checker& checker, const std::string& path, const FollowOptions& options = {});

}  // namespace mlcomply::compliance
