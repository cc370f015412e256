// The folders that LoadGen or the endpoints harness has written, under any names.
#pragma once

#include <string>
#include <vector>

#include "compliance/inference/input/detail_log.h"
#include "compliance/inference/options.h"
#include "compliance/inference/run/run_context.h"
#include "compliance/submission/assembly.h"

namespace mlcomply::compliance::inference {

inline constexpr const char* kPerformanceRun = "performance";
inline constexpr const char* kAccuracyRun = "accuracy";

struct RawRun {
  // These are LoadGen's other files of the run, with the prefix and the suffix that its detail log has.
  std::string summary() const;
  std::string responses() const;

  // Returns the nearest file of that name in the run's folder or above it, up to `root`. It is empty if there
  // is none.
  std::string FindNear(const std::string& name) const;

  DetailLog log;
  std::string folder;
  std::string root;  // The user has named this folder.
  const Model* model = nullptr;
  Scenario scenario = Scenario::kOffline;
  std::string kind{};  // It is kPerformanceRun, kAccuracyRun or a test's name. An endpoints result counts as
                       // the first.
};

struct RawRuns {
  const RoundRules* rules = nullptr;
  std::vector<RawRun> runs{};  // They are finished, and sorted by their dates.
  std::vector<LeftOut> left_out{};
  std::vector<std::string> notices{};
};

// It passes over what lies in `destination`. Throws an Error for a folder that cannot be read.
RawRuns FindRawRuns(const std::vector<std::string>& folders, const std::string& destination,
                    const Options& options);

}  // namespace mlcomply::compliance::inference
