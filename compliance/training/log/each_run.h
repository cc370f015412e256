#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "compliance/reader/record_observer.h"
#include "compliance/training/log/checker.h"

namespace mlcomply::compliance {

// A run's records lie between these bytes of its file, once that is unpacked.
struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;
};

struct RunInFile {
  Report report;
  ByteRange records{};
};

// Checks each run of a job's output as if it had a file of its own, and keeps the file's line numbers. There
// is at least one. `next_observer` is called as each begins. Throws an Error if the file cannot be read.
std::vector<RunInFile> CheckEachRun(const Checker& checker, const std::string& path,
                                    const std::function<RecordObserver&()>& next_observer);

}  // namespace mlcomply::compliance
