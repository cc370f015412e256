#include "probes/cuda/on_stream.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "logger/cuda/device_calls.h"
#include "logger/cuda/kernels.h"
#include "logger/cuda/launch.h"
#include "logger/deferred/source.h"
#include "probes/tensor/host_copy.h"

namespace mlcomply::internal {
namespace {

// Pinned blocks are used again and never freed, since freeing one waits for the device.
class CudaLink : public DeviceLink {
 public:
  explicit CudaLink(int device) : device_(device) {}

  std::shared_ptr<void> Borrow(size_t bytes) override {
    const size_t unit = std::max<size_t>(std::bit_floor(bytes) / 8, 4096);
    bytes = (bytes + unit - 1) / unit * unit;
    void* block = TakeIdle(bytes);
    if (block == nullptr) {
      const RelaxedCapture relaxed;
      CheckCuda(cudaHostAlloc(&block, bytes, cudaHostAllocMapped), "allocate pinned memory for a tensor");
    }
    return {block, [this, bytes](void* released) {
              const std::scoped_lock lock(mutex_);
              idle_.emplace(bytes, released);
            }};
  }

  void QueueCopy(void* to, const void* from, size_t bytes, void* stream) override {
    CheckCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, static_cast<cudaStream_t>(stream)),
              "copy a tensor to the host");
  }

  void QueueSignal(uint64_t* word, void* stream) override {
    CheckCuda(LaunchKernel(static_cast<cudaStream_t>(stream), 1, ReadClock{word}), "launch a kernel");
  }

  bool IsCapturing(void* stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    CheckCuda(cudaStreamIsCapturing(static_cast<cudaStream_t>(stream), &status), "describe a stream");
    return status != cudaStreamCaptureStatusNone;
  }

  void Wait() override { WaitForDevice(device_, kDeviceWait, "deliver a tensor"); }

 private:
  void* TakeIdle(size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto idle = idle_.extract(bytes);
    return idle ? idle.mapped() : nullptr;
  }

  const int device_;
  std::mutex mutex_;
  std::multimap<size_t, void*> idle_;
};

}  // namespace

TensorView LinkToCurrentDevice(TensorView tensor, cudaStream_t stream) {
  struct Links {
    std::mutex mutex;
    std::map<int, CudaLink> by_device;
  };
  static auto& links = *new Links;
  int device = 0;
  CheckCuda(cudaGetDevice(&device), "name the current device");
  const std::scoped_lock lock(links.mutex);
  tensor.on_gpu = true;
  tensor.link = &links.by_device.try_emplace(device, device).first->second;
  tensor.stream = stream;
  return tensor;
}

}  // namespace mlcomply::internal
