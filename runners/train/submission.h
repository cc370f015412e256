#pragma once

#include <atomic>
#include <cstdio>
#include <optional>
#include <string>

#include "runners/train/train.h"

namespace mlcomply::runners {

struct SubmissionOptions {
  std::string folder{};       // This is the organisation's folder.
  std::optional<int> runs{};  // By default, there are as many as a result of the benchmark takes.
  std::string command{};      // The implementation's README quotes it.
};

// Trains several times, each with a seed of its own, and lays the logs out as a submission with the
// machine's description. Throws an Error before any training if a log is in the way. An interrupted run
// ends the series; one that diverges does not. Returns the worst ending.
StopReason TrainSubmission(TrainOptions options, const SubmissionOptions& submission,
                           const std::atomic<bool>& stop, std::FILE* progress);

}  // namespace mlcomply::runners
