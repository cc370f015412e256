#pragma once

#include "logger/cuda/launch.h"

namespace mlcomply::internal {

inline constexpr uint32_t kBlockThreads = 256;
inline constexpr uint32_t kFewThreads =
    8192;  // These get small blocks, which spread over more multiprocessors.

// Four blocks on a multiprocessor allow each thread 64 registers, and three allow it 80. A kernel that would
// spill registers names a lower number.
template <class Kernel>
inline constexpr int kResidentBlocks = 4;
template <class Kernel>
requires(Kernel::kResidentBlocks > 0) inline constexpr int kResidentBlocks<Kernel> = Kernel::kResidentBlocks;

template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads, kResidentBlocks<Kernel>)
    RunKernel(uint32_t count, const Kernel kernel) {
  const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) kernel(i);
}

// It avoids <<<>>>, whose status can only be had by taking the host's own last error.
template <class Kernel>
cudaError_t LaunchKernel(cudaStream_t stream, uint32_t count, const Kernel& kernel) {
  if (count == 0) return cudaSuccess;
  cudaLaunchConfig_t config{};
  const uint32_t block = count < kFewThreads ? 32 : kBlockThreads;
  config.gridDim = dim3((count - 1) / block + 1);
  config.blockDim = dim3(block);
  config.stream = stream;
  return cudaLaunchKernelEx(&config, RunKernel<Kernel>, count, kernel);
}

}  // namespace mlcomply::internal
