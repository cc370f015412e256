// The layers that cuDNN and cuBLAS compute.
#pragma once

#include "runners/cuda/workspace.h"

namespace mlcomply::runners::cuda {

template <class T>
class ConvolutionLayer : public LayerOf<T> {
 public:
  ConvolutionLayer(const Wiring<T>& wiring, const models::Convolution& op)
      : at_(wiring),
        shape_(ShapeOf(op.window)),
        convolution_(wiring.workspace.context(), shape_, kTypes),
        weights_(wiring.workspace.parameters().weights(op.weights)),
        weights_gradient_(wiring.workspace.parameters().weights_gradient(op.weights)),
        forward_(Tuned(ConvolutionPass::kForward, {at_.input.values, weights_, at_.output.values})),
        bias_(op.bias) {}

  void Forward(Mode /*mode*/) override {
    Run(forward_);
    if (!bias_) return;
    at_.Launch(at_.output.packs(), AddBias<T>{at_.output.packs_per_pixel(),
                                              at_.workspace.parameters().vector(*bias_), at_.output.values});
  }

  void PlanBackward(std::span<T* const> parts) override {
    gradient_ = parts[0];
    const ImageShape y = at_.output.shape;
    if (bias_)
      row_sums_ =
          at_.workspace.context().template Allocate<float>(at_.output.images * (y.height + 1) * y.channels);
    backward_.push_back(
        Tuned(ConvolutionPass::kBackwardFilter, {at_.input.values, weights_gradient_, parts[0]}));
    if (T* input_gradient = at_.workspace.AddGradient(at_.input)) {
      backward_.push_back(Tuned(ConvolutionPass::kBackwardData, {input_gradient, weights_, parts[0]}));
    }
    at_.workspace.pool().Release(parts[0]);
  }

  void Backward() override {
    for (const Call& call : backward_) Run(call);
    if (bias_) SumBiasGradient(at_.workspace.parameters().vector_gradient(*bias_));
  }

 private:
  struct Call {
    ConvolutionPass pass;
    int algorithm;
    ConvolutionOperands operands;
  };

  // Halves are summed in floats. For floats, FMA math keeps cuDNN from rounding them to TF32.
  static constexpr bool kHalf = std::is_same_v<T, __half>;
  static constexpr ConvolutionTypes kTypes{kHalf ? CUDNN_DATA_HALF : CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT,
                                           kHalf ? CUDNN_TENSOR_OP_MATH : CUDNN_FMA_MATH, CUDNN_TENSOR_NHWC};

  ConvolutionShape ShapeOf(models::Window window) const {
    const auto sizes = [](auto... values) { return ConvolutionShape::Sizes{static_cast<int>(values)...}; };
    const auto dims = [&](ImageShape s) { return sizes(at_.input.images, s.channels, s.height, s.width); };
    const auto strides = [&](ImageShape s) { return sizes(s.size(), 1, s.width * s.channels, s.channels); };
    const ImageShape x = at_.input.shape;
    const ImageShape y = at_.output.shape;
    return {dims(x),
            strides(x),
            sizes(y.channels, x.channels, window.size, window.size),
            dims(y),
            strides(y),
            sizes(window.padding, window.padding),
            sizes(window.stride, window.stride),
            sizes(1, 1)};
  }

  Call Tuned(ConvolutionPass pass, ConvolutionOperands operands) const {
    auto& known = at_.workspace.algorithms();
    if (!known.contains({shape_, pass}))
      known[{shape_, pass}] = convolution_.Tune(pass, operands, at_.workspace.scratch());
    return {pass, known.at({shape_, pass}), operands};
  }

  // Along the rows, the columns and the images, so that no thread has much to add.
  void SumBiasGradient(float* total) const {
    const uint32_t packs = at_.output.packs_per_pixel();
    const auto images = static_cast<uint32_t>(at_.output.images);
    const auto height = static_cast<uint32_t>(at_.output.shape.height);
    const auto width = static_cast<uint32_t>(at_.output.shape.width);
    float* image_sums = row_sums_ + at_.output.size() / width;
    at_.Launch(at_.output.packs() / width, SumRows<T, float>{width, packs, 1, gradient_, row_sums_});
    at_.Launch(int64_t{images} * packs, SumRows<float, float>{height, packs, 1, row_sums_, image_sums});
    at_.Launch(packs, SumRows<float, float>{images, packs, 1, image_sums, total});
  }

  void Run(const Call& call) const {
    CheckCudnn(convolution_.Run(call.pass, call.algorithm, call.operands, at_.workspace.scratch()),
               "run a convolution");
  }

  const Wiring<T> at_;
  const ConvolutionShape shape_;
  const CudnnConvolution convolution_;
  T* const weights_;
  T* const weights_gradient_;
  const Call forward_;
  const std::optional<models::ParameterId> bias_;
  std::vector<Call> backward_;
  const T* gradient_ = nullptr;
  float* row_sums_ = nullptr;
};

// cuBLAS reads a row-major matrix as its transpose: x is inputs by images, y outputs by images, and
// the weights inputs by outputs.
template <class T>
class DenseLayer : public LayerOf<T> {
 public:
  DenseLayer(const Wiring<T>& wiring, const models::Dense& op)
      : at_(wiring),
        op_(op),
        images_(at_.input.images),
        inputs_(at_.input.shape.channels),
        outputs_(at_.output.shape.channels) {}

  void Forward(Mode /*mode*/) override {
    const Parameters<T>& parameters = at_.workspace.parameters();
    at_.Launch(at_.output.packs(),
               SpreadRows<float, T>{static_cast<uint32_t>(images_), at_.output.packs_per_pixel(), 1,
                                    parameters.vector(op_.bias), at_.output.values});
    Multiply({parameters.weights(op_.weights), inputs_, CUBLAS_OP_T},
             {at_.input.values, inputs_, CUBLAS_OP_N}, outputs_, images_, inputs_, 1, at_.output.values);
  }

  void PlanBackward(std::span<T* const> parts) override {
    gradient_ = parts[0];
    input_gradient_ = at_.workspace.AddGradient(at_.input);
    at_.workspace.pool().Release(gradient_);
  }

  void Backward() override {
    const Parameters<T>& parameters = at_.workspace.parameters();
    const uint32_t packs = at_.output.packs_per_pixel();
    at_.Launch(packs, SumRows<T, float>{static_cast<uint32_t>(images_), packs, 1, gradient_,
                                        parameters.vector_gradient(op_.bias)});
    Multiply({at_.input.values, inputs_, CUBLAS_OP_N}, {gradient_, outputs_, CUBLAS_OP_T}, inputs_, outputs_,
             images_, 0, parameters.weights_gradient(op_.weights));
    Multiply({parameters.weights(op_.weights), inputs_, CUBLAS_OP_N}, {gradient_, outputs_, CUBLAS_OP_N},
             inputs_, images_, outputs_, 0, input_gradient_);
  }

 private:
  struct Factor {
    const T* values;
    int leading_size;
    cublasOperation_t operation;
  };

  // product = a * b + kept * product, which is rows by columns. The factors are floats under COMPUTE_32F.
  void Multiply(Factor a, Factor b, int rows, int columns, int depth, float kept, T* product) const {
    constexpr cudaDataType kType = std::is_same_v<T, float> ? CUDA_R_32F : CUDA_R_16F;
    const float one = 1;
    CheckCublas(cublasGemmEx(at_.workspace.context().cublas(), a.operation, b.operation, rows, columns, depth,
                             &one, a.values, kType, a.leading_size, b.values, kType, b.leading_size, &kept,
                             product, kType, rows, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT),
                "multiply matrices");
  }

  const Wiring<T> at_;
  const models::Dense op_;
  const int images_;
  const int inputs_;
  const int outputs_;
  T* gradient_ = nullptr;
  T* input_gradient_ = nullptr;
};

}  // namespace mlcomply::runners::cuda
