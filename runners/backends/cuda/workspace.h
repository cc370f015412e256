#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "runners/backends/cuda/autotuner.h"
#include "runners/backends/cuda/engine_selection.h"
#include "runners/backends/cuda/layer_kernels.h"
#include "runners/backends/cuda/parameters.h"
#include "runners/executor/network/buffer_pool.h"
#include "runners/executor/network/layer.h"

namespace mlcomply::runners::cuda {

// What the layers of one network share. T is the type of its precision.
template <class T>
class Workspace {
 public:
  using Device = Context;
  using Element = T;

  static constexpr bool kFusesReluIntoConvolution = true;
  static constexpr bool kScalesLoss = Parameters<T>::kCanOverflow;

  // A node's output for a batch.
  struct Activation {
    int64_t images;
    ImageShape shape;  // The channels are padded.
    T* values;
    bool needs_gradient;
    // Each user has one borrowed buffer, and their sum is the gradient.
    std::vector<T*> gradients;
    // It holds each channel's sum and then its sum of squares, where the layer that writes the values forms
    // them too.
    float* moments = nullptr;

    int64_t size() const { return images * shape.size(); }
    int64_t packs() const { return size() / kPack; }
    uint32_t packs_per_pixel() const { return shape.channels / kPack; }
  };

  // What follows a batch norm or a convolution, or stands alone.
  struct Epilogue {
    Activation* addend;
    bool relu;
  };

  // This many threads of batch norm keep an H100's memory busy.
  static constexpr int64_t kNormThreads = 1 << 17;

  Workspace(Context& context, const models::Graph& graph, int64_t batch_size, const CudaOptions& options)
      : context_(context),
        batch_size_(batch_size),
        precision_(options.precision),
        convolutions_(ListConvolutions(graph, batch_size, options.precision)),
        parameters_(context, graph),
        pool_([&context](size_t bytes) { return context.Allocate<T>(bytes / sizeof(T)); }),
        scratch_(AllocateScratch(context)),
        autotuner_(context, options, scratch_) {}

  Precision precision() const { return precision_; }
  Context& context() { return context_; }
  Parameters<T>& parameters() { return parameters_; }
  BufferPool<T>& pool() { return pool_; }
  // One layer's pass at a time uses it, as cuDNN's workspace or for batch norm's partial sums.
  Scratch scratch() const { return scratch_; }
  Autotuner& autotuner() { return autotuner_; }
  const LayerProblems& convolution(models::ParameterId weights) const { return convolutions_.at(weights); }

  Activation MakeInput(ImageShape shape) { return Make(shape, kInputPack, false); }
  Activation MakeActivation(ImageShape shape) { return Make(shape, kPack, true); }

  // Returns a new buffer among the input's gradients, or null if it needs none.
  T* AddGradient(Activation& input) {
    return input.needs_gradient ? input.gradients.emplace_back(pool_.Borrow(input.size() * sizeof(T)))
                                : nullptr;
  }

  void AddToFirstGradient(const Activation& activation, const T* part) {
    context_.Launch(activation.packs(),
                    Combine<T>{activation.gradients[0], part, nullptr, false, activation.gradients[0]});
  }

  void Set(models::ParameterId id, Part part, std::span<const float> values) {
    parameters_.Set(id, part, values);
  }

  // These convert between an output and floats laid out as row, column, channel, with `stride` from one image
  // to the next.
  void Export(const Activation& output, int64_t channels, float* to, int64_t stride) {
    context_.Launch(output.size(),
                    ExportPredictions<T>{PlacesOf(output, channels, stride), output.values, to});
  }
  void ImportGradient(const Activation& output, int64_t channels, const float* from, int64_t stride) {
    context_.Launch(output.size(),
                    ImportPredictions<T>{PlacesOf(output, channels, stride), from, output.gradients[0]});
  }

  // These serve observers. Prepare them before a capture. A view is valid until the next, and has the padded
  // channels.
  void PrepareInspection(const StepState* state, bool of_activations) {
    state_ = state;
    if (of_activations && inspected_ == nullptr) {
      inspected_ = context_.Allocate<T>(largest_activation_);
      floats_ = context_.Allocate<float>(std::max(largest_activation_, parameters_.largest_size()));
    }
    if (floats_ == nullptr) floats_ = context_.Allocate<float>(parameters_.largest_size());
  }
  T* inspection_buffer() const { return inspected_; }

  TensorView Inspect(const Activation& like, Inspection<T> what) {
    if (like.needs_gradient) {
      context_.Launch(like.packs(), InspectValues<T>{what.values, what.more, what.mask,
                                                     what.is_gradient ? state_ : nullptr, floats_});
    } else {
      context_.Launch(like.size(), WidenImages<T>{what.values, floats_});
    }
    const ImageShape of = like.shape;
    return context_.Viewed(TensorOf<float>(floats_, {like.images, of.channels, of.height, of.width},
                                           {of.size(), 1, of.width * of.channels, of.channels}));
  }
  TensorView Inspect(models::ParameterId id, Part part) {
    return parameters_.View(id, part, state_, floats_);
  }

 private:
  static PredictionPlaces PlacesOf(const Activation& output, int64_t channels, int64_t stride) {
    return {static_cast<uint32_t>(output.shape.height * output.shape.width), static_cast<uint32_t>(channels),
            static_cast<uint32_t>(output.shape.channels), stride};
  }

  static Scratch AllocateScratch(Context& context) {
    constexpr size_t kForBatchNorm = 4 * kNormThreads * kPack * sizeof(float);
    const size_t bytes = std::clamp(FreeDeviceBytes() / 16, kForBatchNorm, kLargestWorkspace) / 256 * 256;
    return {context.Allocate<char>(bytes), bytes};
  }

  Activation Make(ImageShape shape, int64_t unit, bool needs_gradient) {
    shape = PaddedShape(shape, unit, batch_size_);
    largest_activation_ = std::max(largest_activation_, batch_size_ * shape.size());
    return {batch_size_, shape, context_.Allocate<T>(batch_size_ * shape.size()), needs_gradient, {}};
  }

  Context& context_;
  const int64_t batch_size_;
  const Precision precision_;
  const std::map<models::ParameterId, LayerProblems> convolutions_;
  Parameters<T> parameters_;
  BufferPool<T> pool_;
  const Scratch scratch_;
  Autotuner autotuner_;
  int64_t largest_activation_ = 0;
  const StepState* state_ = nullptr;
  T* inspected_ = nullptr;
  float* floats_ = nullptr;
};

// What every layer is made from.
template <class T>
struct LayerBuffers {
  Workspace<T>& workspace;
  typename Workspace<T>::Activation& input;
  typename Workspace<T>::Activation& output;
  typename Workspace<T>::Epilogue epilogue;

  template <class Kernel>
  void Launch(int64_t threads, const Kernel& kernel) const {
    workspace.context().Launch(threads, kernel);
  }
  const T* addend_values() const { return epilogue.addend != nullptr ? epilogue.addend->values : nullptr; }
};

template <class T>
std::unique_ptr<LayerOf<T>> MakeLayer(Workspace<T>& workspace, const models::Operator& op,
                                      typename Workspace<T>::Activation& input,
                                      typename Workspace<T>::Activation& output,
                                      typename Workspace<T>::Epilogue epilogue);

}  // namespace mlcomply::runners::cuda
