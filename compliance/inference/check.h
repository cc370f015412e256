// Checks whatever a path holds of MLPerf Inference: a LoadGen log, a result's folder, or a folder of either.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/files/folder_walk.h"
#include "compliance/inference/audit/audit.h"
#include "compliance/inference/audit/layout.h"

namespace mlcomply::compliance::inference {

// Whether the path's name or content says so. It never throws.
bool IsInference(const std::string& path);

// LoadGen lets its user give mlperf_log_detail.txt a prefix and a suffix, and a date in either.
bool IsDetailLogName(std::string_view name);

struct Found {
  std::vector<std::string> paths{};
  std::vector<SkippedPath> skipped{};
  std::vector<std::string> foreign_logs{};  // These have MLPerf records that are not LoadGen's.
};

// The results' folders and the other LoadGen logs at or below `path`, sorted. Throws an Error if there are
// none.
Found FindResultsAndLogs(const std::string& path);

// The verdict on one of those. Throws an Error if it cannot be checked.
Result Check(const std::string& path, const Options& options = {});

}  // namespace mlcomply::compliance::inference
