// Turns one raw run into the files that a submission holds of it.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "compliance/inference/assemble/raw_run.h"
#include "compliance/inference/input/files.h"

namespace mlcomply::compliance::inference {

struct RunFiles {
  // Each has its path from the scenario's folder on, and its bytes. The last is the run's MarkerOf.
  std::vector<std::pair<std::string, std::string>> files{};
  std::string advice{};
};

// A scenario's folder holds a run of that kind if it has this file.
std::string MarkerOf(const std::string& kind);

// The run's fault, or what the user must still do for it. The message is a clause about the run.
class UnfitRun : public Error {
 public:
  using Error::Error;
};

// What a test is verified against.
struct References {
  const DetailLog* performance = nullptr;
  const RawRun* accuracy = nullptr;
  std::string baseline_path{};  // TEST01's baseline goes there if its responses differ.
};

// It verifies a test, and truncates and hashes accuracy logs. Throws an UnfitRun, or an Error for a file that
// cannot be read.
RunFiles FilesOf(const RawRun& run, const RunContext& context, const Options& options,
                 const References& references);

}  // namespace mlcomply::compliance::inference
