// What a build without CUDA links in place of the back end.
#include "runners/backends/cuda/cuda_backend.h"

namespace mlcomply::runners {

void ChooseGpu(int /*number*/) {}

std::string WhyNoGpu(Precision /*precision*/) {
  return "this program was built without CUDA; install the CUDA toolkit with cuDNN 9, and build again";
}

std::unique_ptr<Backend> MakeCudaBackend(const models::Graph& /*graph*/, int64_t /*batch_size*/,
                                         const CudaOptions& /*options*/) {
  throw Error(WhyNoGpu());
}

std::unique_ptr<ConvolutionJob> MakeCudnnJob(const ConvolutionConfig& /*config*/,
                                             const ConvolutionData& /*data*/) {
  throw Error(WhyNoGpu());
}

std::string GpuName() { throw Error(WhyNoGpu()); }

}  // namespace mlcomply::runners
