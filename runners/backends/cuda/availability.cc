#include <fmt/format.h>

#include "runners/backends/cuda/context.h"
#include "runners/backends/cuda/cuda_backend.h"

namespace mlcomply::runners {
namespace {

cudaDeviceProp CurrentProperties() {
  int device = 0;
  cuda::CheckCuda(cudaGetDevice(&device), "name the current device");
  cudaDeviceProp properties{};
  cuda::CheckCuda(cudaGetDeviceProperties(&properties, device), "describe the device");
  return properties;
}

// A machine with no driver at all also answers "insufficient driver", and gives its version as 0.
std::string DescribeMissingDriver() {
  int version = 0;
  cuda::CheckCuda(cudaDriverGetVersion(&version), "tell the driver's version");
  if (version == 0) return "there is no GPU, or no NVIDIA driver is installed";
  return fmt::format("the NVIDIA driver is for CUDA {}.{}, but this program needs {}; update the driver",
                     version / 1000, version % 1000 / 10, CUDART_VERSION / 1000);
}

}  // namespace

void ChooseGpu(int number) {
  if (int count = 0; cudaGetDeviceCount(&count) == cudaSuccess && count > 0)
    cuda::CheckCuda(cudaSetDevice(number % count), "choose a GPU");
}

std::string WhyNoGpu(Precision precision) {
  try {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaErrorInsufficientDriver) return DescribeMissingDriver();
    if (status == cudaErrorNoDevice)
      return "the NVIDIA driver sees no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    cuda::CheckCuda(status, "count the GPUs");
    const cudaDeviceProp gpu = CurrentProperties();
    const std::string has =
        fmt::format("the {} has compute capability {}.{}", gpu.name, gpu.major, gpu.minor);
    if (std::pair(gpu.major, gpu.minor) < std::pair(7, 5)) return has + ", but 7.5 or later is needed";
    if (gpu.major < 8 && (precision == Precision::kTf32 || precision == Precision::kBf16))
      return fmt::format("{}, which lacks {}; choose --precision fp16 or fp32", has, NameOf(precision));
    const cuda::Context trial;
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

std::string GpuName() { return CurrentProperties().name; }

}  // namespace mlcomply::runners
