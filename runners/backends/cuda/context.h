// This folder is the one door to cuDNN and cuBLAS.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <boost/core/demangle.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "logger/cuda/launch.h"
#include "probes/cuda/on_stream.h"
#include "runners/backends/cuda/kernel_profile.h"
#include "runners/backends/cuda/owned.h"

namespace mlcomply::runners::cuda {

void CheckCudnn(cudnnStatus_t status, const char* work);
void CheckCublas(cublasStatus_t status, const char* work);

size_t FreeDeviceBytes();

// The memory is not zeroed.
OwnedMemory AllocateOnDevice(size_t bytes);

// A stream on the current device, the libraries' handles for it, and the memory used on it.
// Everything throws an Error on failure.
class Context {
 public:
  Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  cudaStream_t stream() const { return stream_.get(); }
  cudnnHandle_t cudnn() const { return cudnn_.get(); }
  cublasHandle_t cublas() const { return cublas_.get(); }

  // The memory is zeroed, and freed with the context.
  template <class T>
  T* Allocate(size_t count) {
    return static_cast<T*>(AllocateBytes(count * sizeof(T)));
  }

  // Returns zeroed host memory that kernels can use under the same address.
  void* AllocateMapped(size_t bytes);

  // Returns a copy on the device, which is made once for each array. Null stays null.
  template <class T>
  const T* Mirror(const T* values, size_t count) {
    if (values == nullptr) return nullptr;
    void*& copy = mirrors_[{values, count}];
    if (copy == nullptr) Upload(copy = Allocate<T>(count), values, count * sizeof(T));
    return static_cast<const T*>(copy);
  }

  TensorView Viewed(TensorView view) const { return OnStream(std::move(view), stream()); }

  void QueueClear(void* memory, size_t bytes);
  void QueueUpload(void* to, const void* from, size_t bytes);
  // These three wait for the stream.
  void Wait();
  void Upload(void* to, const void* from, size_t bytes);
  void Download(void* to, const void* from, size_t bytes);

  // Calls `queue`, which puts work on the stream. `name` is called only for a KernelProfile.
  template <class Name, class Work>
  void Queue(const Name& name, const Work& queue) {
    if (KernelProfile* profile = KernelProfile::Current()) return profile->Time(name(), stream(), queue);
    queue();
  }

  template <class Kernel>
  void Launch(int64_t threads, const Kernel& kernel) {
    Queue([] { return boost::core::demangle(typeid(Kernel).name()); },
          [&] {
            CheckCuda(internal::LaunchKernel(stream(), static_cast<uint32_t>(threads), kernel),
                      "launch a kernel");
          });
  }

  // Returns the device's time for what `work` queues. It waits for the stream.
  double Seconds(const std::function<void()>& work);
  // Returns the mean of that time over a few calls.
  double SecondsPerCall(const std::function<void()>& work);

 private:
  void* AllocateBytes(size_t bytes);

  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  std::vector<OwnedMemory> device_memory_;
  std::vector<Owned<void*, cudaFreeHost>> host_memory_;
  std::map<std::pair<const void*, size_t>, void*> mirrors_;
  const OwnedEvent start_ = MakeEvent();
  const OwnedEvent stop_ = MakeEvent();
  Owned<cudnnHandle_t, cudnnDestroy> cudnn_;
  Owned<cublasHandle_t, cublasDestroy_v2> cublas_;
};

// What `work` queues on a stream, recorded once to be replayed.
class CapturedGraph {
 public:
  CapturedGraph(cudaStream_t stream, const std::function<void()>& work);

  // Does the part of the first launch that runs no kernel.
  void Upload() const { CheckCuda(cudaGraphUpload(executable_.get(), stream_), "upload a graph"); }
  void Launch() const { CheckCuda(cudaGraphLaunch(executable_.get(), stream_), "launch a graph"); }

 private:
  cudaStream_t stream_;
  Owned<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

}  // namespace mlcomply::runners::cuda
