#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <memory>

#include "runners/executor/ranks/ranks.h"

namespace mlcomply::runners::cuda {

// The ranks' GPUs, joined by NCCL. Everything throws an Error on failure, and when another rank is silent
// for longer than the ranks' timeout.
class Collective {
 public:
  // It serves the current device. All ranks make it together.
  explicit Collective(Ranks& ranks);
  Collective(const Collective&) = delete;
  Collective& operator=(const Collective&) = delete;
  ~Collective() { Abort(); }

  // Ends the exchanges under way, and never waits for another rank. Destroy the graphs that use it first.
  void Abort();

  // It works in place, and sums in `type`. It may be captured.
  void QueueMean(void* values, size_t count, cudaDataType type, cudaStream_t stream) const;

  // Reports what NCCL's own threads have run into.
  void Check() const;

 private:
  const Ranks& ranks_;
  void* communicator_ = nullptr;
};

}  // namespace mlcomply::runners::cuda
