#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <memory>

#include "runners/executor/backend.h"
#include "runners/train/train_options.h"

namespace mlcomply::runners {

enum class StopReason : uint8_t { kReachedTarget, kMissedTarget, kInterrupted, kDiverged };

struct TrainResult {
  StopReason stop_reason = StopReason::kMissedTarget;
  int64_t steps = 0;
  double accuracy = 0;               // The last evaluation has measured it.
  std::unique_ptr<Backend> backend;  // It holds the trained weights.
};

// Trains until the quality target, the last step or `stop`, and shows progress on `progress` unless
// it is null. Throws an Error for bad options or data, and as soon as the log cannot be written.
// However it ends, a run that has started is closed in the log.
TrainResult Train(const TrainOptions& options, const std::atomic<bool>& stop, std::FILE* progress);

}  // namespace mlcomply::runners
