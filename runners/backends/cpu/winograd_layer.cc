#include "runners/backends/cpu/winograd_layer.h"

#include <algorithm>

#include "runners/backends/cpu/kernels.h"

namespace mlcomply::runners::cpu {
namespace winograd {

int64_t TilesOfAnImage(const Activation& of) {
  return (DimsOf(of.layout)[2] + kTile - 1) / kTile * ((DimsOf(of.layout)[3] + kTile - 1) / kTile);
}

WinogradLayer::WinogradLayer(Workspace& workspace, Activation& input, Activation& output,
                             const models::Convolution& op)
    : workspace_(workspace),
      input_(input),
      output_(output),
      block_(workspace.channel_block()),
      images_(DimsOf(input.layout)[0]),
      height_(DimsOf(input.layout)[2]),
      width_(DimsOf(input.layout)[3]),
      tiles_(TilesOfAnImage(input)),
      filters_{PaddedChannels(input), PaddedChannels(output)},
      weights_(MakeWeights(op.weights)),
      bias_(op.bias ? &workspace.MakeVector(*op.bias, DimsOf(output.layout)[1]) : nullptr),
      padded_bias_(filters_.columns) {
  filters_.values = workspace.arena().Allocate(filters_.size() * sizeof(float));
}

void WinogradLayer::Forward(Mode /*mode*/) {
  ForEachFilterRow(weights_.values, filters_, FromWeights);
  if (bias_ != nullptr) std::copy_n(bias_->values, FloatsIn(bias_->layout), padded_bias_.begin());
  ConvolveImages();
}

void WinogradLayer::PlanBackward(std::span<float* const> parts) {
  output_gradient_ = parts[0];
  input_gradient_ = workspace_.AddGradient(input_);
  workspace_.pool().Release(parts[0]);
}

void WinogradLayer::Backward() {
  ForEachFilterRow(weights_.gradient, BackpropagateImages(), ToWeightsGradient);
  if (bias_ != nullptr) SumBiasGradient();
}

void WinogradLayer::ReserveScratch(int64_t images, int64_t count) {
  scratch_shape_ = {{images * tiles_, filters_.rows},
                    {images * tiles_, filters_.columns},
                    {filters_.rows, filters_.columns}};
  workspace_.ReserveScratch(count * scratch_shape_.size() * sizeof(float));
}

Scratch WinogradLayer::ScratchAt(int64_t index) const {
  Scratch scratch = scratch_shape_;
  scratch.inputs.values = workspace_.scratch() + index * scratch.size();
  scratch.outputs.values = scratch.inputs.values + scratch.inputs.size();
  scratch.filters_gradient.values = scratch.outputs.values + scratch.outputs.size();
  return scratch;
}

Strip WinogradLayer::StripOf(float* planes, int64_t image, const Matrices& of, int64_t slot, int64_t channel,
                             int64_t count) const {
  return {block_,
          count / block_,
          height_,
          width_,
          planes + (image * of.columns + channel) * height_ * width_,
          of.values + slot * tiles_ * of.columns + channel,
          of.columns,
          of.stride()};
}

int64_t WinogradLayer::PaddedChannels(const Activation& of) const {
  return (DimsOf(of.layout)[1] + block_ - 1) / block_ * block_;
}

// They are laid out as height, width, inputs, outputs.
Weights& WinogradLayer::MakeWeights(models::ParameterId id) const {
  const dnnl::memory::dims dims = {DimsOf(output_.layout)[1], DimsOf(input_.layout)[1], 3, 3};
  const int64_t plane = filters_.rows * filters_.columns;
  return workspace_.MakeWeights(
      id, MakeLayout(dims, Format::oihw),
      Layout(dims, dnnl::memory::data_type::f32, {1, filters_.columns, 3 * plane, plane}));
}

void WinogradLayer::ForEachFilterRow(float* weights, const Matrices& of,
                                     void (*transform)(const Filters&)) const {
#pragma omp parallel for
  for (int64_t row = 0; row < of.rows; ++row)
    transform({of.columns, weights + row * of.columns, of.rows * of.columns, of.values + row * of.columns,
               of.stride()});
}

void WinogradLayer::SumBiasGradient() const {
  const int64_t blocks = filters_.columns / block_;
  const int64_t channels = FloatsIn(bias_->layout);
  const int64_t plane_size = height_ * width_ * block_;
  std::fill_n(bias_->gradient, channels, 0.0F);
#pragma omp parallel for
  for (int64_t block = 0; block < blocks; ++block) {
    for (int64_t image = 0; image < images_; ++image) {
      const Lanes sums =
          SumMoments(output_gradient_ + (image * blocks + block) * plane_size, plane_size, {}).first;
      for (int lane = 0; lane < kLanes; ++lane) {
        if (const int64_t channel = block * block_ + lane % block_; channel < channels)
          bias_->gradient[channel] += sums[lane];
      }
    }
  }
}

}  // namespace winograd

std::unique_ptr<Layer> MakeWinogradIfFaster(Workspace& workspace, Activation& input, Activation& output,
                                            const models::Convolution& op) {
  if (op.window.size != 3 || op.window.stride != 1 || op.window.padding != 1 || !input.needs_gradient)
    return nullptr;
  const dnnl::memory::dims dims = DimsOf(input.layout);
  const int64_t fewer_channels = std::min(dims[1], DimsOf(output.layout)[1]);
  const int64_t more_channels = std::max(dims[1], DimsOf(output.layout)[1]);
  const int64_t side = std::min(dims[2], dims[3]);
  const int64_t tiles = winograd::TilesOfAnImage(input);
  // The bounds are from timing the layers of the three models.
  if (dims[0] * tiles < 64) return nullptr;
  if (fewer_channels >= 16 && more_channels <= 64 && side >= 7 && tiles <= 64 &&
      dims[0] >= workspace.threads())
    return winograd::MakeNarrowLayer(workspace, input, output, op);
  return fewer_channels >= 64 && side >= 10 ? winograd::MakeWideLayer(workspace, input, output, op) : nullptr;
}

}  // namespace mlcomply::runners::cpu
