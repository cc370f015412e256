// From the files that jobs leave to the runs that make a result.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compliance/submission/assembly.h"
#include "compliance/training/score/result.h"

namespace mlcomply::compliance {

struct JobOutputs {
  Ruleset ruleset{};
  // Each has finished or died, and comes once. They are in the order of their starts.
  std::vector<Run> runs{};
  std::vector<LeftOut> left_out{};
  std::map<std::string, std::vector<ByteRange>> runs_in_file{};  // It has the runs that are left out too.
};

// Returns the files among `paths`, and the logs in and below its folders. Throws an Error for a path that
// does not exist.
std::vector<std::string> ListJobOutputs(const std::vector<std::string>& paths, int jobs,
                                        std::vector<LeftOut>& left_out);

// Reads the runs of those logs as one round's.
JobOutputs ReadJobOutputs(const Checker& checker, const std::vector<std::string>& paths,
                          ReadingOptions options);

// The runs that the rules have submitted: all of them or, of more than a result takes, the consecutive ones
// whose score is the median. A run that fails or has died counts as infinitely slow, and is not passed over.
std::vector<Run> ChooseRuns(std::vector<Run> runs, const Benchmark& benchmark,
                            std::vector<LeftOut>& left_out);

}  // namespace mlcomply::compliance
