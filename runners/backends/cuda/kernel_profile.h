#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runners/backends/cuda/owned.h"

namespace mlcomply::runners::cuda {

// While it lives, each kernel and library call that a Context queues on this thread is timed between two
// events. It needs neither a profiler nor its privileges. Do not capture a graph meanwhile.
class KernelProfile {
 public:
  struct Row {
    std::string name;
    int64_t calls;
    double seconds;
  };

  KernelProfile() { current_ = this; }
  KernelProfile(const KernelProfile&) = delete;
  KernelProfile& operator=(const KernelProfile&) = delete;
  ~KernelProfile() { current_ = nullptr; }

  static KernelProfile* Current() { return current_; }

  void Time(std::string name, cudaStream_t stream, const std::function<void()>& queue);

  // Returns a row for each name, the slowest first. It waits for the device.
  std::vector<Row> Rows() const;

 private:
  struct Call {
    std::string name;
    OwnedEvent start;
    OwnedEvent stop;
  };

  static inline thread_local KernelProfile* current_ = nullptr;

  std::vector<Call> calls_;
};

}  // namespace mlcomply::runners::cuda
