#include "logger/cuda/launch.h"
#include "runners/backends/cuda/kernel_list.h"
#include "tests/gpu/simulator/simulator.h"
#include "tests/gpu/test_kernels.h"

// Backwards, so that a kernel cannot get by on the order of a plain loop.
template <class Kernel>
cudaError_t mlcomply::internal::LaunchKernel(cudaStream_t stream, uint32_t count, const Kernel& kernel) {
  if (!testing::simulator::devices().run_our_kernels) return cudaErrorNoKernelImageForDevice;
  Kernel launched = kernel;
  if (const auto& fault = testing::simulator::kernel_fault<Kernel>) fault(launched);
  return testing::simulator::Enqueue(stream, [=] {
    for (uint32_t i = count; i > 0; --i) launched(i - 1);
  });
}

using namespace mlcomply::runners;
using namespace mlcomply::runners::cuda;

MLCOMPLY_LOGGER_KERNELS(MLCOMPLY_INSTANTIATE_KERNEL)
MLCOMPLY_RUNNER_KERNELS(MLCOMPLY_INSTANTIATE_KERNEL)
MLCOMPLY_TEST_KERNELS(MLCOMPLY_INSTANTIATE_KERNEL)
