#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "runners/cuda/cudnn_convolution.h"
#include "runners/cuda/layer_kernels.h"
#include "runners/cuda/parameters.h"
#include "runners/network/buffer_pool.h"
#include "runners/network/layer.h"

namespace mlcomply::runners::cuda {

// What the layers of one network share. T is float or __half.
template <class T>
class Workspace {
 public:
  using Device = Context;
  using Element = T;

  // A node's output for a batch.
  struct Activation {
    int64_t images;
    ImageShape shape;  // With the channels padded.
    T* values;
    bool needs_gradient;
    // One borrowed buffer for each user; their sum is the gradient.
    std::vector<T*> gradients;

    int64_t size() const { return images * shape.size(); }
    int64_t packs() const { return size() / kPack; }
    uint32_t packs_per_pixel() const { return shape.channels / kPack; }
  };

  // What follows a batch norm, or stands alone.
  struct Epilogue {
    Activation* addend;
    bool relu;
  };

  // Batch norm's threads: enough to keep an H100's memory busy.
  static constexpr int64_t kNormThreads = 1 << 17;

  Workspace(Context& context, const models::Graph& graph, int64_t batch_size)
      : context_(context),
        batch_size_(batch_size),
        parameters_(context, graph),
        pool_([&context](size_t bytes) { return context.Allocate<T>(bytes / sizeof(T)); }) {
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    CheckCuda(cudaMemGetInfo(&free_bytes, &total_bytes), "tell its free memory");
    scratch_.bytes =
        std::clamp<size_t>(free_bytes / 16, 4 * kNormThreads * kPack * sizeof(float), size_t{2} << 30) / 256 *
        256;
    scratch_.memory = context.Allocate<char>(scratch_.bytes);
  }

  Context& context() { return context_; }
  Parameters<T>& parameters() { return parameters_; }
  BufferPool<T>& pool() { return pool_; }
  // For one layer's pass at a time: cuDNN's workspace, or batch norm's partial sums.
  Scratch scratch() const { return scratch_; }
  // The algorithms tuned so far; a ResNet repeats most of its shapes.
  std::map<std::pair<ConvolutionShape, ConvolutionPass>, int>& algorithms() { return algorithms_; }

  Activation MakeInput(ImageShape shape) { return Make(shape, kInputPack, false); }
  Activation MakeActivation(ImageShape shape) { return Make(shape, kPack, true); }

  // A new buffer among the input's gradients, or null if it needs none.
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

  // Between an output and floats as row, column, channel, with `stride` from one image to the next.
  void Export(const Activation& output, int64_t channels, float* to, int64_t stride) {
    context_.Launch(output.size(),
                    ExportPredictions<T>{PlacesOf(output, channels, stride), output.values, to});
  }
  void ImportGradient(const Activation& output, int64_t channels, const float* from, int64_t stride) {
    context_.Launch(output.size(),
                    ImportPredictions<T>{PlacesOf(output, channels, stride), from, output.gradients[0]});
  }

  // For taps, and before a capture. A view is valid until the next, and has the padded channels.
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

  Activation Make(ImageShape shape, int64_t unit, bool needs_gradient) {
    shape.channels = RoundUp(shape.channels, unit);
    if (batch_size_ * shape.size() > std::numeric_limits<int>::max()) {
      throw Error("a tensor would have more elements than cuDNN can index; choose a smaller --batch_size");
    }
    largest_activation_ = std::max(largest_activation_, batch_size_ * shape.size());
    return {batch_size_, shape, context_.Allocate<T>(batch_size_ * shape.size()), needs_gradient, {}};
  }

  Context& context_;
  const int64_t batch_size_;
  Parameters<T> parameters_;
  BufferPool<T> pool_;
  Scratch scratch_{};
  std::map<std::pair<ConvolutionShape, ConvolutionPass>, int> algorithms_;
  int64_t largest_activation_ = 0;
  const StepState* state_ = nullptr;
  T* inspected_ = nullptr;
  float* floats_ = nullptr;
};

// What every layer is made from.
template <class T>
struct Wiring {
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
