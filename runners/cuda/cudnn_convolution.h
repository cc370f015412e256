#pragma once

#include "runners/convolution_shape.h"
#include "runners/cuda/context.h"

namespace mlcomply::runners::cuda {

struct ConvolutionTypes {
  cudnnDataType_t data;
  cudnnDataType_t compute;
  cudnnMathType_t math;
  cudnnTensorFormat_t filter_format;
};

// For a backward pass, y stands for its gradient, and so does the tensor that the pass writes.
struct ConvolutionOperands {
  void* x;
  void* w;
  void* y;
};

struct Scratch {
  void* memory;
  size_t bytes;
};

// The three passes of a convolution in cuDNN's classic interface.
class CudnnConvolution {
 public:
  CudnnConvolution(Context& context, const ConvolutionShape& shape, ConvolutionTypes types);

  static int CountAlgorithms(ConvolutionPass pass);

  // These return cuDNN's status, since an algorithm may refuse a shape.
  cudnnStatus_t ScratchBytes(ConvolutionPass pass, int algorithm, size_t& bytes) const;
  cudnnStatus_t Run(ConvolutionPass pass, int algorithm, ConvolutionOperands operands, Scratch scratch) const;

  // Times every direct algorithm that fits the scratch memory, and returns the fastest. It overwrites the
  // pass's output. Throws an Error if none works.
  int Tune(ConvolutionPass pass, ConvolutionOperands operands, Scratch scratch) const;

 private:
  using Tensor = Owned<cudnnTensorDescriptor_t, cudnnDestroyTensorDescriptor>;

  Tensor MakeTensor(const std::vector<int>& dims, const std::vector<int>& strides) const;

  Context& context_;
  const cudnnDataType_t data_type_;
  Tensor x_;
  Tensor y_;
  Owned<cudnnFilterDescriptor_t, cudnnDestroyFilterDescriptor> w_;
  Owned<cudnnConvolutionDescriptor_t, cudnnDestroyConvolutionDescriptor> convolution_;
};

}  // namespace mlcomply::runners::cuda
