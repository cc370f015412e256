// The layers that our own kernels compute, and the choice among all layers.

#include "runners/backends/cuda/convolution_layer.h"
#include "runners/backends/cuda/dense_layer.h"

namespace mlcomply::runners::cuda {
namespace {

template <class T>
class BatchNormLayer : public LayerOf<T> {
 public:
  BatchNormLayer(const LayerBuffers<T>& buffers, const models::BatchNorm& op)
      : at_(buffers), op_(op), sums_(buffers.workspace, buffers.input), partition_(sums_.partition()) {
    const Parameters<T>& parameters = buffers.workspace.parameters();
    Context& context = buffers.workspace.context();
    arrays_ = {parameters.vector(op.scale),
               parameters.vector(op.shift),
               parameters.vector(op.mean),
               parameters.vector(op.variance),
               parameters.vector_gradient(op.scale),
               parameters.vector_gradient(op.shift),
               context.Allocate<float>(partition_.channels()),
               context.Allocate<float>(partition_.channels())};
  }

  void Forward(Mode mode) override {
    FinishStatistics finish{partition_, arrays_, nullptr, op_.momentum, op_.epsilon};
    if (mode == Mode::kTraining && at_.input.moments != nullptr) {
      finish.folded = at_.input.moments;
      finish.partition.folds = 1;
    } else if (mode == Mode::kTraining) {
      sums_.QueueMoments(at_.input.values);
      finish.folded = sums_.folded();
    }
    at_.Launch(partition_.channels(), finish);
    at_.Launch(Spread().threads(), Normalize<T>{Spread(), arrays_, at_.input.values, at_.addend_values(),
                                                at_.epilogue.relu, at_.output.values});
  }

  void Recompute(bool with_addend, T* output) override {
    at_.Launch(Spread().threads(), Normalize<T>{Spread(), arrays_, at_.input.values,
                                                with_addend ? at_.addend_values() : nullptr, false, output});
  }

  size_t MaxGradientParts() const override { return 2; }

  void PlanBackward(std::span<T* const> parts) override {
    const bool adds = at_.epilogue.addend != nullptr;
    incoming_ = {parts[0], parts.size() > 1 ? parts[1] : nullptr,
                 adds && at_.epilogue.relu ? at_.output.values : nullptr, !adds && at_.epilogue.relu};
    input_gradient_ = PlanFusedGradients(at_.workspace, parts, at_.input, at_.epilogue.addend);
  }

  void Backward() override {
    sums_.Queue(SumGradients<T>{partition_, arrays_, incoming_, at_.input.values, sums_.by_slice()});
    at_.Launch(partition_.channels(), FinishGradients{partition_, arrays_, sums_.folded()});
    at_.Launch(Spread().threads(),
               NormalizeBackward<T>{Spread(), arrays_, incoming_, at_.input.values, input_gradient_});
  }

 private:
  // It serves the passes that form no sums, and so can have many more threads.
  RowPartition Spread() const {
    return {partition_.rows, partition_.packs,
            std::max(partition_.rows / ChannelSums<T>::kLeastRowsPerThread, 1U), 1};
  }

  const LayerBuffers<T> at_;
  const models::BatchNorm op_;
  const ChannelSums<T> sums_;
  const RowPartition partition_;
  NormArrays arrays_{};
  IncomingGradient<T> incoming_{};
  T* input_gradient_ = nullptr;
};

// Without a window it averages over the whole image.
template <class T>
class PoolingLayer : public LayerOf<T> {
 public:
  PoolingLayer(const LayerBuffers<T>& buffers, const models::Window* window)
      : at_(buffers), pixels_(buffers.input.shape.height * buffers.input.shape.width) {
    if (window == nullptr) return;
    if (window->size > 16) throw Error("a max pool's window can be 16 wide at most on a GPU");
    const auto plane = [](const auto& of) {
      return Plane{static_cast<int32_t>(of.shape.height), static_cast<int32_t>(of.shape.width),
                   of.packs_per_pixel()};
    };
    geometry_ = {plane(at_.input), plane(at_.output), static_cast<int32_t>(window->size),
                 static_cast<int32_t>(window->stride), static_cast<int32_t>(window->padding)};
    winners_ = at_.workspace.context().template Allocate<Pack<uint8_t>>(at_.output.packs());
  }

  void Forward(Mode /*mode*/) override {
    if (winners_ != nullptr)
      return at_.Launch(at_.output.packs(),
                        MaxPoolForward<T>{geometry_, at_.input.values, at_.output.values, winners_});
    at_.Launch(at_.output.packs(), SumRows<T, T>{pixels_, at_.input.packs_per_pixel(), share(),
                                                 at_.input.values, at_.output.values});
  }

  void PlanBackward(std::span<T* const> parts) override {
    gradient_ = parts[0];
    input_gradient_ = at_.workspace.AddGradient(at_.input);
    at_.workspace.pool().Release(gradient_);
  }

  void Backward() override {
    if (winners_ != nullptr)
      return at_.Launch(at_.input.packs(),
                        MaxPoolBackward<T>{geometry_, gradient_, winners_, input_gradient_});
    at_.Launch(at_.input.packs(),
               SpreadRows<T, T>{pixels_, at_.input.packs_per_pixel(), share(), gradient_, input_gradient_});
  }

 private:
  float share() const { return 1.0F / static_cast<float>(pixels_); }

  const LayerBuffers<T> at_;
  const uint32_t pixels_;
  PoolGeometry geometry_{};
  Pack<uint8_t>* winners_ = nullptr;
  T* gradient_ = nullptr;
  T* input_gradient_ = nullptr;
};

// A lone addition or a lone ReLU.
template <class T>
class ElementwiseLayer : public LayerOf<T> {
 public:
  explicit ElementwiseLayer(const LayerBuffers<T>& buffers) : at_(buffers) {}

  void Forward(Mode /*mode*/) override {
    at_.Launch(at_.output.packs(), Combine<T>{at_.input.values, at_.addend_values(), nullptr,
                                              at_.epilogue.relu, at_.output.values});
  }

  // A ReLU masks the gradient in place, and an addition copies it for its second input.
  void PlanBackward(std::span<T* const> parts) override {
    gradient_ = at_.input.gradients.emplace_back(parts[0]);
    result_ = at_.epilogue.addend != nullptr ? at_.workspace.AddGradient(*at_.epilogue.addend) : gradient_;
  }

  void Backward() override {
    at_.Launch(
        at_.output.packs(),
        Combine<T>{gradient_, nullptr, at_.epilogue.relu ? at_.output.values : nullptr, false, result_});
  }

 private:
  const LayerBuffers<T> at_;
  T* gradient_ = nullptr;
  T* result_ = nullptr;
};

}  // namespace

template <class T>
std::unique_ptr<LayerOf<T>> MakeLayer(Workspace<T>& workspace, const models::Operator& op,
                                      typename Workspace<T>::Activation& input,
                                      typename Workspace<T>::Activation& output,
                                      typename Workspace<T>::Epilogue epilogue) {
  const LayerBuffers<T> buffers{workspace, input, output, epilogue};
  if (const auto* convolution = std::get_if<models::Convolution>(&op))
    return std::make_unique<ConvolutionLayer<T>>(buffers, *convolution);
  if (const auto* dense = std::get_if<models::Dense>(&op))
    return std::make_unique<DenseLayer<T>>(buffers, *dense);
  if (const auto* norm = std::get_if<models::BatchNorm>(&op))
    return std::make_unique<BatchNormLayer<T>>(buffers, *norm);
  if (const auto* pool = std::get_if<models::MaxPool>(&op))
    return std::make_unique<PoolingLayer<T>>(buffers, &pool->window);
  if (std::holds_alternative<models::GlobalAveragePool>(op))
    return std::make_unique<PoolingLayer<T>>(buffers, nullptr);
  return std::make_unique<ElementwiseLayer<T>>(buffers);
}

template decltype(MakeLayer<float>) MakeLayer<float>;
template decltype(MakeLayer<__half>) MakeLayer<__half>;
template decltype(MakeLayer<__nv_bfloat16>) MakeLayer<__nv_bfloat16>;

}  // namespace mlcomply::runners::cuda
