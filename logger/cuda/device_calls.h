// CUDA calls that leave the host program's state alone.
#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "logger/cuda/check.h"
#include "logger/process.h"

namespace mlcomply::internal {

// Lets this thread allocate and use a stream of its own while a graph is being captured.
class RelaxedCapture {
 public:
  RelaxedCapture() { CheckCuda(cudaThreadExchangeStreamCaptureMode(&mode_), "relax the capture mode"); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

// Throws an Error if the device fails, or is still busy after `limit`. CUDA's own wait has no limit, so a
// thread makes it, and is left behind if the device hangs. That also keeps the caller's current device as it
// is.
inline void WaitForDevice(int device, std::chrono::milliseconds limit, const char* work) {
  struct Outcome {
    std::mutex mutex;
    std::condition_variable known;
    std::optional<cudaError_t> status;
  };
  const auto outcome = std::make_shared<Outcome>();
  std::thread thread = StartThreadWithoutSignals([device, outcome] {
    const cudaError_t selected = cudaSetDevice(device);
    const cudaError_t status = selected == cudaSuccess ? cudaDeviceSynchronize() : selected;
    const std::scoped_lock lock(outcome->mutex);
    outcome->status = status;
    outcome->known.notify_one();
  });
  std::unique_lock lock(outcome->mutex);
  if (!outcome->known.wait_for(lock, limit, [&] { return outcome->status.has_value(); })) {
    thread.detach();
    throw Error("GPU " + std::to_string(device) + " did not " + work + " within " +
                std::to_string(std::chrono::ceil<std::chrono::seconds>(limit).count()) +
                " s; it may be waiting for a rank that has died, so look at the other ranks' output");
  }
  thread.join();
  if (*outcome->status != cudaErrorCudartUnloading) CheckCuda(*outcome->status, work);
}

}  // namespace mlcomply::internal
