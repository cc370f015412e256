// Copies a run out of its job's output.
#pragma once

#include <string>
#include <vector>

#include "compliance/submission/assembly.h"
#include "compliance/training/score/run.h"

namespace mlcomply::compliance {

// Returns the offsets at which a job's output is cut into its runs, from 0 to the end. `runs` has where the
// records of each lie. A cut comes before the first line that is like one with which the output begins.
std::vector<int64_t> FindCuts(const std::string& path, const std::vector<ByteRange>& runs);

// Writes these bytes of the file, unpacked, to a new one. Throws an Error.
void CopyBytes(const std::string& from, ByteRange bytes, const std::string& to);

// Copies the run's power logs that the submitted log lacks, and names those that are of another time.
void CopyPowerLogs(const Run& run, const std::string& submitted_log, Assembly& assembly);

}  // namespace mlcomply::compliance
