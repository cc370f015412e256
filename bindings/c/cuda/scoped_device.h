#pragma once

#include <cudaTypedefs.h>

#include <string>

#include "logger/cuda/check.h"

namespace mlcomply::bindings {

// Makes a GPU the thread's current one for a scope. It goes back by the driver's context and not by
// cudaSetDevice, which would create a context on a GPU that the caller has never used, such as another
// rank's.
class ScopedDevice {
 public:
  // Throws an Error.
  explicit ScopedDevice(int device) {
    int current = 0;
    internal::CheckCuda(cudaGetDevice(&current), "name the current device");
    driver_ = &FindDriver();
    if (driver_->get_context(&outer_) != CUDA_SUCCESS) throw Error("CUDA failed to name the current context");
    // A thread without a context gets one from most CUDA calls, and is to be left without.
    switched_ = outer_ == nullptr || current != device;
    if (switched_) internal::CheckCuda(cudaSetDevice(device), "make the value's GPU current");
  }
  ScopedDevice(const ScopedDevice&) = delete;
  ScopedDevice& operator=(const ScopedDevice&) = delete;
  ~ScopedDevice() {
    if (switched_) driver_->set_context(outer_);
  }

 private:
  // These are looked up, since the library must load on a machine without a driver.
  struct Driver {
    PFN_cuCtxGetCurrent_v4000 get_context;
    PFN_cuCtxSetCurrent_v4000 set_context;
  };

  static void* Find(const char* name) {
    void* function = nullptr;
    cudaDriverEntryPointQueryResult result{};
    internal::CheckCuda(
        cudaGetDriverEntryPointByVersion(name, &function, CUDART_VERSION, cudaEnableDefault, &result),
        "look into its driver");
    if (function == nullptr) throw Error(std::string("CUDA's driver lacks ") + name);
    return function;
  }

  static const Driver& FindDriver() {
    static const Driver found{reinterpret_cast<PFN_cuCtxGetCurrent_v4000>(Find("cuCtxGetCurrent")),
                              reinterpret_cast<PFN_cuCtxSetCurrent_v4000>(Find("cuCtxSetCurrent"))};
    return found;
  }

  const Driver* driver_ = nullptr;
  CUcontext outer_ = nullptr;
  bool switched_ = false;
};

}  // namespace mlcomply::bindings
