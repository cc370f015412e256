#include <cuda_fp16.h>

#include "runners/cuda/cuda_backend.h"
#include "runners/cuda/cudnn_convolution.h"

namespace mlcomply::runners {
namespace cuda {
namespace {

ConvolutionTypes TypesOf(const ConvolutionConfig& config) {
  return {config.half_data ? CUDNN_DATA_HALF : CUDNN_DATA_FLOAT,
          config.half_sums ? CUDNN_DATA_HALF : CUDNN_DATA_FLOAT,
          config.tensor_op ? CUDNN_TENSOR_OP_MATH : CUDNN_DEFAULT_MATH, CUDNN_TENSOR_NCHW};
}

template <class T>
class CudnnJob : public ConvolutionJob {
 public:
  CudnnJob(const ConvolutionConfig& config, const ConvolutionData& data)
      : config_(config),
        convolution_(context_, config.shape, TypesOf(config)),
        operands_{Upload(data.x), Upload(data.w), Upload(data.y)},
        result_size_(OutputOf(config.pass, data).size()) {
    CheckCudnn(convolution_.ScratchBytes(config.pass, config.algorithm, scratch_.bytes),
               "accept this algo for the configuration");
    scratch_.memory = context_.Allocate<char>(scratch_.bytes);
  }

  double Run(int64_t calls) override {
    return context_.Seconds([&] {
      for (int64_t call = 0; call < calls; ++call) {
        CheckCudnn(convolution_.Run(config_.pass, config_.algorithm, operands_, scratch_),
                   "run the convolution");
      }
    });
  }

  std::vector<float> Result() override {
    std::vector<T> stored(result_size_);
    context_.Download(stored.data(), OutputOf(config_.pass, operands_), stored.size() * sizeof(T));
    return {stored.begin(), stored.end()};
  }

 private:
  T* Upload(const std::vector<float>& values) {
    const std::vector<T> stored(values.begin(), values.end());
    T* copy = context_.Allocate<T>(stored.size());
    context_.Upload(copy, stored.data(), stored.size() * sizeof(T));
    return copy;
  }

  const ConvolutionConfig config_;
  Context context_;
  const CudnnConvolution convolution_;
  const ConvolutionOperands operands_;
  const size_t result_size_;
  Scratch scratch_{};
};

}  // namespace
}  // namespace cuda

std::unique_ptr<ConvolutionJob> MakeCudnnJob(const ConvolutionConfig& config, const ConvolutionData& data) {
  if (config.half_data) return std::make_unique<cuda::CudnnJob<__half>>(config, data);
  return std::make_unique<cuda::CudnnJob<float>>(config, data);
}

}  // namespace mlcomply::runners
