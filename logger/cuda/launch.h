#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

namespace mlcomply::internal {

// Runs kernel(i) for every i below `count`, in any order. A kernel is a plain struct whose threads
// do not talk to each other, so the same code runs in a loop on the CPU. Each is instantiated in a
// .cu file that includes launch.cuh.
template <class Kernel>
cudaError_t LaunchKernel(cudaStream_t stream, uint32_t count, const Kernel& kernel);

}  // namespace mlcomply::internal

#define MLCOMPLY_INSTANTIATE_KERNEL(...) \
  template cudaError_t mlcomply::internal::LaunchKernel(cudaStream_t, uint32_t, const __VA_ARGS__&);
