#pragma once

#include <string>
#include <vector>

#include "base/files/folder_walk.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

struct FolderRuns {
  RunSet set;
  std::vector<SkippedPath> skipped{};
  std::vector<Finding> findings{};  // On the jobs that are left out.
  bool named_as_results = false;
};

// Reads the runs of one result: the folder's result_*.txt files, or else the runs in its jobs' outputs. If
// it has neither, each job may have a folder of its own. Throws an Error if there is no log.
FolderRuns ReadResultFolder(const Checker& checker, const std::string& folder, ReadingOptions options);

// Throws an Error if the runs are of several benchmarks, divisions or systems, whose mean would say nothing.
// The official tools score result_*.txt files of several divisions or systems, so those get advice instead.
void CheckForMixedRuns(const std::string& folder, FolderRuns& runs, const RuleBook& book);

}  // namespace mlcomply::compliance
