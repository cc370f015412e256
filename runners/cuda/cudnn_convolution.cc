#include "runners/cuda/cudnn_convolution.h"

#include <limits>

namespace mlcomply::runners::cuda {
namespace {

// The factors are floats for half and float data alike.
constexpr float kOne = 1;
constexpr float kZero = 0;

// The algorithms that work in a transformed space, which costs digits.
bool Transforms(ConvolutionPass pass, int algorithm) {
  if (pass == ConvolutionPass::kForward) return algorithm >= CUDNN_CONVOLUTION_FWD_ALGO_FFT;
  if (pass == ConvolutionPass::kBackwardData) return algorithm >= CUDNN_CONVOLUTION_BWD_DATA_ALGO_FFT;
  return algorithm >= CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT &&
         algorithm != CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3;
}

}  // namespace

CudnnConvolution::CudnnConvolution(Context& context, const ConvolutionShape& shape, ConvolutionTypes types)
    : context_(context),
      data_type_(types.data),
      x_(MakeTensor(shape.x_dims, shape.x_strides)),
      y_(MakeTensor(shape.y_dims, shape.y_strides)) {
  cudnnFilterDescriptor_t filter = nullptr;
  CheckCudnn(cudnnCreateFilterDescriptor(&filter), "create a filter");
  w_.reset(filter);
  // The dims are in this order whatever the format is.
  CheckCudnn(cudnnSetFilterNdDescriptor(filter, types.data, types.filter_format,
                                        static_cast<int>(shape.w_dims.size()), shape.w_dims.data()),
             "describe a filter");
  cudnnConvolutionDescriptor_t convolution = nullptr;
  CheckCudnn(cudnnCreateConvolutionDescriptor(&convolution), "create a convolution");
  convolution_.reset(convolution);
  CheckCudnn(cudnnSetConvolutionNdDescriptor(
                 convolution, static_cast<int>(shape.padding.size()), shape.padding.data(),
                 shape.window_strides.data(), shape.dilation.data(),
                 shape.flips_filter ? CUDNN_CONVOLUTION : CUDNN_CROSS_CORRELATION, types.compute),
             "describe a convolution");
  CheckCudnn(cudnnSetConvolutionMathType(convolution, types.math), "choose its arithmetic");
}

CudnnConvolution::Tensor CudnnConvolution::MakeTensor(const std::vector<int>& dims,
                                                      const std::vector<int>& strides) const {
  cudnnTensorDescriptor_t tensor = nullptr;
  CheckCudnn(cudnnCreateTensorDescriptor(&tensor), "create a tensor");
  Tensor owner(tensor);
  CheckCudnn(cudnnSetTensorNdDescriptor(tensor, data_type_, static_cast<int>(dims.size()), dims.data(),
                                        strides.data()),
             "describe a tensor");
  return owner;
}

int CudnnConvolution::CountAlgorithms(ConvolutionPass pass) {
  if (pass == ConvolutionPass::kForward) return CUDNN_CONVOLUTION_FWD_ALGO_COUNT;
  if (pass == ConvolutionPass::kBackwardData) return CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT;
  return CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT;
}

cudnnStatus_t CudnnConvolution::ScratchBytes(ConvolutionPass pass, int algorithm, size_t& bytes) const {
  if (algorithm < 0 || algorithm >= CountAlgorithms(pass)) return CUDNN_STATUS_BAD_PARAM;
  if (pass == ConvolutionPass::kForward) {
    return cudnnGetConvolutionForwardWorkspaceSize(context_.cudnn(), x_.get(), w_.get(), convolution_.get(),
                                                   y_.get(),
                                                   static_cast<cudnnConvolutionFwdAlgo_t>(algorithm), &bytes);
  }
  if (pass == ConvolutionPass::kBackwardData) {
    return cudnnGetConvolutionBackwardDataWorkspaceSize(
        context_.cudnn(), w_.get(), y_.get(), convolution_.get(), x_.get(),
        static_cast<cudnnConvolutionBwdDataAlgo_t>(algorithm), &bytes);
  }
  return cudnnGetConvolutionBackwardFilterWorkspaceSize(
      context_.cudnn(), x_.get(), y_.get(), convolution_.get(), w_.get(),
      static_cast<cudnnConvolutionBwdFilterAlgo_t>(algorithm), &bytes);
}

cudnnStatus_t CudnnConvolution::Run(ConvolutionPass pass, int algorithm, ConvolutionOperands operands,
                                    Scratch scratch) const {
  if (pass == ConvolutionPass::kForward) {
    return cudnnConvolutionForward(context_.cudnn(), &kOne, x_.get(), operands.x, w_.get(), operands.w,
                                   convolution_.get(), static_cast<cudnnConvolutionFwdAlgo_t>(algorithm),
                                   scratch.memory, scratch.bytes, &kZero, y_.get(), operands.y);
  }
  if (pass == ConvolutionPass::kBackwardData) {
    return cudnnConvolutionBackwardData(context_.cudnn(), &kOne, w_.get(), operands.w, y_.get(), operands.y,
                                        convolution_.get(),
                                        static_cast<cudnnConvolutionBwdDataAlgo_t>(algorithm), scratch.memory,
                                        scratch.bytes, &kZero, x_.get(), operands.x);
  }
  return cudnnConvolutionBackwardFilter(context_.cudnn(), &kOne, x_.get(), operands.x, y_.get(), operands.y,
                                        convolution_.get(),
                                        static_cast<cudnnConvolutionBwdFilterAlgo_t>(algorithm),
                                        scratch.memory, scratch.bytes, &kZero, w_.get(), operands.w);
}

// Not cudnnFind*, which may answer with another math type than the one asked for.
int CudnnConvolution::Tune(ConvolutionPass pass, ConvolutionOperands operands, Scratch scratch) const {
  constexpr int kTimedRuns = 3;
  int fastest = -1;
  double least_seconds = std::numeric_limits<double>::infinity();
  cudnnStatus_t refusal = CUDNN_STATUS_NOT_SUPPORTED;
  for (int algorithm = 0; algorithm < CountAlgorithms(pass); ++algorithm) {
    if (Transforms(pass, algorithm)) continue;
    size_t bytes = 0;
    cudnnStatus_t status = ScratchBytes(pass, algorithm, bytes);
    if (status == CUDNN_STATUS_SUCCESS && bytes > scratch.bytes)
      status = CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED;
    // The first run loads the algorithm's kernels, and is not timed.
    if (status == CUDNN_STATUS_SUCCESS) status = Run(pass, algorithm, operands, scratch);
    if (status != CUDNN_STATUS_SUCCESS) {
      if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_EXECUTION_FAILED)
        CheckCudnn(status, "run a convolution");
      if (CUDNN_STATUS_CATEGORY(status) != CUDNN_STATUS_NOT_SUPPORTED) refusal = status;
      continue;
    }
    // Of the backward algorithms only number 1 is deterministic, so another must be clearly faster.
    const double handicap = pass != ConvolutionPass::kForward && algorithm != 1 ? 1.25 : 1;
    const double seconds = handicap * context_.Seconds([&] {
      for (int run = 0; run < kTimedRuns; ++run)
        CheckCudnn(Run(pass, algorithm, operands, scratch), "run a convolution");
    });
    if (seconds < least_seconds) {
      least_seconds = seconds;
      fastest = algorithm;
    }
  }
  if (fastest < 0) CheckCudnn(refusal, "find an algorithm for a convolution");
  return fastest;
}

}  // namespace mlcomply::runners::cuda
