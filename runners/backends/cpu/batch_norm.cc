// Batch norm with the addition and the ReLU after it, in two passes over memory each way. oneDNN's
// own cannot take the addition, and needs more passes.
#include <algorithm>
#include <cmath>

#include "runners/backends/cpu/kernels.h"
#include "runners/backends/cpu/layer.h"

namespace mlcomply::runners::cpu {
namespace {

class BatchNorm : public Layer {
 public:
  BatchNorm(Workspace& workspace, Activation& input, Activation& output, const models::BatchNorm& op,
            Epilogue epilogue)
      : workspace_(workspace),
        input_(input),
        output_(output),
        op_(op),
        epilogue_(epilogue),
        images_(DimsOf(input.layout)[0]),
        channels_(DimsOf(input.layout)[1]),
        block_(workspace.channel_block()),
        blocks_((channels_ + block_ - 1) / block_),
        plane_size_(DimsOf(input.layout)[2] * DimsOf(input.layout)[3] * block_),
        count_(static_cast<double>(images_ * DimsOf(input.layout)[2] * DimsOf(input.layout)[3])),
        scale_(workspace.MakeVector(op.scale, channels_)),
        shift_(workspace.MakeVector(op.shift, channels_)),
        running_mean_(workspace.MakeVector(op.mean, channels_)),
        running_variance_(workspace.MakeVector(op.variance, channels_)),
        sums_(images_ * blocks_),
        statistics_(blocks_) {}

  void Forward(Mode mode) override {
    const auto measure = [&](int64_t block, int64_t at) {
      return SumMoments(input_.values + at, plane_size_, statistics_[block].pivot);
    };
    const auto finish = [&](int64_t channel, double first, double second) {
      const double offset = first / count_;
      const double mean = statistics_[channel / block_].pivot[channel % block_] + offset;
      const double variance = std::max(second / count_ - offset * offset, 0.0);
      Remember(running_mean_.values[channel], mean);
      Remember(running_variance_.values[channel], variance * count_ / std::max(count_ - 1, 1.0));
      UseStatistics(channel, mean, variance);
    };
    const auto apply = [&](int64_t block, int64_t at) {
      const Statistics& of = statistics_[block];
      Normalize(input_.values + at, epilogue_.addend != nullptr ? epilogue_.addend->values + at : nullptr,
                epilogue_.relu, plane_size_, of.mean, of.gain, of.shift, output_.values + at);
    };
    if (mode == Mode::kTraining) {
      ChoosePivots();
      return TwoPasses(measure, finish, apply);
    }
    for (int64_t c = 0; c < channels_; ++c)
      UseStatistics(c, running_mean_.values[c], running_variance_.values[c]);
#pragma omp parallel for
    for (int64_t plane = 0; plane < images_ * blocks_; ++plane) apply(plane % blocks_, plane * plane_size_);
  }

  void Recompute(bool with_addend, float* output) override {
    for (int64_t plane = 0; plane < images_ * blocks_; ++plane) {
      const Statistics& of = statistics_[plane % blocks_];
      const int64_t at = plane * plane_size_;
      Normalize(input_.values + at, with_addend ? epilogue_.addend->values + at : nullptr, false, plane_size_,
                of.mean, of.gain, of.shift, output + at);
    }
  }

  size_t MaxGradientParts() const override { return 2; }

  void PlanBackward(std::span<float* const> parts) override {
    gradient_ = parts[0];
    more_gradient_ = parts.size() > 1 ? parts[1] : nullptr;
    input_gradient_ = PlanFusedGradients(workspace_, parts, input_, epilogue_.addend);
  }

  void Backward() override {
    const bool recomputes_relu = epilogue_.relu && epilogue_.addend == nullptr && more_gradient_ == nullptr;
    const auto measure = [&](int64_t block, int64_t at) {
      const Statistics& of = statistics_[block];
      if (recomputes_relu)
        return SumGradient(gradient_ + at, input_.values + at, plane_size_, of.mean, of.gain, of.shift);
      return GatherGradient(gradient_ + at, more_gradient_ != nullptr ? more_gradient_ + at : nullptr,
                            epilogue_.relu ? output_.values + at : nullptr, input_.values + at, plane_size_,
                            of.mean);
    };
    const auto finish = [&](int64_t channel, double first, double second) {
      const double inverse = statistics_[channel / block_].inverse_deviation[channel % block_];
      shift_.gradient[channel] = static_cast<float>(first);
      scale_.gradient[channel] = static_cast<float>(second * inverse);
      Set(&Statistics::gradient_offset, channel, first / count_);
      Set(&Statistics::gradient_slope, channel, second * inverse * inverse / count_);
    };
    const auto apply = [&](int64_t block, int64_t at) {
      const Statistics& of = statistics_[block];
      NormalizeBackward(gradient_ + at, input_.values + at, plane_size_, of.mean, of.gradient_offset,
                        of.gradient_slope, of.gain, recomputes_relu ? &of.shift : nullptr,
                        input_gradient_ + at);
    };
    TwoPasses(measure, finish, apply);
  }

 private:
  // These belong to one block of channels. The lanes of padding channels stay zero.
  struct Statistics {
    Lanes pivot, mean, inverse_deviation, gain, shift, gradient_offset, gradient_slope;
  };

  // Sums over each plane, settles each channel, then visits each plane again. Planes are added up
  // in a fixed order, so the result does not depend on the threads.
  template <class Measure, class Finish, class Apply>
  void TwoPasses(const Measure& measure, const Finish& finish, const Apply& apply) {
    const auto offset = [&](int64_t block, int64_t image) { return (image * blocks_ + block) * plane_size_; };
    const auto finish_block = [&](int64_t block) {
      for (int64_t channel = block * block_; channel < std::min((block + 1) * block_, channels_); ++channel) {
        double first = 0;
        double second = 0;
        for (int64_t image = 0; image < images_; ++image) {
          for (int64_t lane = channel % block_; lane < kLanes; lane += block_) {
            first += sums_[block * images_ + image].first[lane];
            second += sums_[block * images_ + image].second[lane];
          }
        }
        finish(channel, first, second);
      }
    };
    if (blocks_ >= 2 * workspace_.threads()) {
      // A thread takes a block through both passes, while it is in that core's cache.
#pragma omp parallel for
      for (int64_t block = 0; block < blocks_; ++block) {
        for (int64_t image = 0; image < images_; ++image)
          sums_[block * images_ + image] = measure(block, offset(block, image));
        finish_block(block);
        for (int64_t image = images_ - 1; image >= 0; --image) apply(block, offset(block, image));
      }
      return;
    }
#pragma omp parallel
    {
#pragma omp for
      for (int64_t plane = 0; plane < images_ * blocks_; ++plane) {
        sums_[plane % blocks_ * images_ + plane / blocks_] = measure(plane % blocks_, plane * plane_size_);
      }
#pragma omp for
      for (int64_t block = 0; block < blocks_; ++block) finish_block(block);
#pragma omp for
      for (int64_t plane = 0; plane < images_ * blocks_; ++plane) apply(plane % blocks_, plane * plane_size_);
    }
  }

  // This is the first image's mean.
  void ChoosePivots() {
#pragma omp parallel for
    for (int64_t block = 0; block < blocks_; ++block) {
      const Lanes sums = SumMoments(input_.values + block * plane_size_, plane_size_, {}).first;
      for (int lane = 0; lane < kLanes; ++lane) {
        const float sum = sums[lane] + (block_ < kLanes ? sums[lane ^ block_] : 0);
        statistics_[block].pivot[lane] = sum * static_cast<float>(block_) / static_cast<float>(plane_size_);
      }
    }
  }

  void Set(Lanes Statistics::*member, int64_t channel, double value) {
    for (int64_t lane = channel % block_; lane < kLanes; lane += block_) {
      (statistics_[channel / block_].*member)[lane] = static_cast<float>(value);
    }
  }

  void UseStatistics(int64_t channel, double mean, double variance) {
    const double inverse = 1 / std::sqrt(variance + op_.epsilon);
    Set(&Statistics::mean, channel, mean);
    Set(&Statistics::inverse_deviation, channel, inverse);
    Set(&Statistics::gain, channel, scale_.values[channel] * inverse);
    Set(&Statistics::shift, channel, shift_.values[channel]);
  }

  void Remember(float& running, double latest) const {
    running = static_cast<float>(op_.momentum * running + (1 - op_.momentum) * latest);
  }

  Workspace& workspace_;
  Activation& input_;
  Activation& output_;
  const models::BatchNorm op_;
  const Epilogue epilogue_;
  const int64_t images_;
  const int64_t channels_;
  const int64_t block_;
  const int64_t blocks_;
  const int64_t plane_size_;
  const double count_;  // Each channel has this many values.
  Weights& scale_;
  Weights& shift_;
  Weights& running_mean_;
  Weights& running_variance_;
  std::vector<LaneSums> sums_;
  std::vector<Statistics> statistics_;
  float* gradient_ = nullptr;
  float* more_gradient_ = nullptr;
  float* input_gradient_ = nullptr;
};

}  // namespace

std::unique_ptr<Layer> MakeBatchNorm(Workspace& workspace, Activation& input, Activation& output,
                                     const models::BatchNorm& op, Epilogue epilogue) {
  return std::make_unique<BatchNorm>(workspace, input, output, op, epilogue);
}

}  // namespace mlcomply::runners::cpu
