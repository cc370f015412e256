// A 3x3 convolution of stride 1 as matrix products. oneDNN's own Winograd needs AVX-512, and is slower.
#pragma once

#include <memory>
#include <vector>

#include "runners/backends/cpu/layer.h"
#include "runners/backends/cpu/winograd_transforms.h"

namespace mlcomply::runners::cpu::winograd {

int64_t TilesOfAnImage(const Activation& of);

// 36 matrices. The gap between them keeps them from sharing cache sets.
struct Matrices {
  int64_t rows;
  int64_t columns;
  float* values = nullptr;

  int64_t stride() const { return rows * columns + 80; }
  int64_t size() const { return kProducts * stride(); }
  float* operator[](int64_t product) const { return values + product * stride(); }
};

// This is the working memory for one group of images.
struct Scratch {
  Matrices inputs;
  Matrices outputs;
  Matrices filters_gradient;

  int64_t size() const { return inputs.size() + outputs.size() + filters_gradient.size(); }
};

// The weights, the bias and their gradients. A subclass takes the images through the products.
class WinogradLayer : public Layer {
 public:
  WinogradLayer(Workspace& workspace, Activation& input, Activation& output, const models::Convolution& op);

  void Forward(Mode mode) final;
  void PlanBackward(std::span<float* const> parts) final;
  void Backward() final;

 protected:
  virtual void ConvolveImages() = 0;

  // Writes the input's gradient, and returns that of `filters_`. It transforms the input again, since keeping
  // that would triple a layer's memory.
  virtual Matrices BackpropagateImages() = 0;

  // Makes room in the workspace for `count` of them, each for a group of `images`.
  void ReserveScratch(int64_t images, int64_t count);

  // The result is valid during one pass.
  Scratch ScratchAt(int64_t index) const;

  // `count` channels of an image from `channel` on, and their place in `of`, where it is image number `slot`.
  Strip StripOf(float* planes, int64_t image, const Matrices& of, int64_t slot, int64_t channel,
                int64_t count) const;

  // Returns null without a bias.
  const float* BiasFrom(int64_t channel) const { return bias_ != nullptr ? &padded_bias_[channel] : nullptr; }

  Workspace& workspace_;
  Activation& input_;
  Activation& output_;
  const int64_t block_;
  const int64_t images_;
  const int64_t height_;
  const int64_t width_;
  const int64_t tiles_;
  Matrices filters_;  // Rows are input channels and columns output channels, both padded to whole blocks.
  float* output_gradient_ = nullptr;
  float* input_gradient_ = nullptr;

 private:
  int64_t PaddedChannels(const Activation& of) const;
  Weights& MakeWeights(models::ParameterId id) const;
  void ForEachFilterRow(float* weights, const Matrices& of, void (*transform)(const Filters&)) const;
  void SumBiasGradient() const;

  Weights& weights_;
  Weights* const bias_;
  std::vector<float> padded_bias_;
  Scratch scratch_shape_{};
};

// This layer suits many channels: all threads work on the same images, and share out the products.
std::unique_ptr<Layer> MakeWideLayer(Workspace& workspace, Activation& input, Activation& output,
                                     const models::Convolution& op);

// This layer suits few channels: each thread takes images of its own through all steps, within its cache.
std::unique_ptr<Layer> MakeNarrowLayer(Workspace& workspace, Activation& input, Activation& output,
                                       const models::Convolution& op);

}  // namespace mlcomply::runners::cpu::winograd
