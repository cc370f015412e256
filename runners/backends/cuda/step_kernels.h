// The kernels around the network that depend on its layouts: its input, its outputs and the update.
#pragma once

#include "runners/backends/cuda/pack.h"
#include "runners/executor/arithmetic/step.h"

namespace mlcomply::runners::cuda {

// Each thread writes kInputPack channels of one pixel.
template <class T>
struct LoadImages {
  const Examples* from;
  uint32_t packs;
  const BatchSlot* slots;
  T* images;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const Examples& examples = *from;
    const auto width = static_cast<uint32_t>(examples.width);
    const auto height = static_cast<uint32_t>(examples.height);
    const uint32_t pixel = index / packs;
    const Pick pick = slots[pixel / width / height].pick;
    Pack<T, kInputPack> values;
    for (uint32_t lane = 0; lane < kInputPack; ++lane) {
      const uint32_t channel = index % packs * kInputPack + lane;
      values[lane] =
          static_cast<T>(channel < examples.channels
                             ? PixelOf(examples, pick, pixel / width % height, pixel % width, channel)
                             : 0.0F);
    }
    reinterpret_cast<Pack<T, kInputPack>*>(images)[index] = values;
  }
};

// Each thread draws one element, uniformly from [-1, 1].
template <class T>
struct FillRandom {
  uint64_t seed;
  T* values;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    values[index] = static_cast<T>(RandomStream{seed, index}.Between(-1, 1));
  }
};

// One thread runs for each pack.
template <class From, class To>
struct Convert {
  const From* from;
  To* to;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const { Store(to, index, Load(from, index)); }
};

// Where an output's values stand among the predictions, which are floats without padding.
struct PredictionPlaces {
  uint32_t pixels;
  uint32_t channels;
  uint32_t padded_channels;
  int64_t stride;

  // Returns the place of an element of the output, or -1 for padding.
  MLCOMPLY_HOST_DEVICE int64_t Of(uint32_t index) const {
    const uint32_t pixel = index / padded_channels;
    const uint32_t channel = index % padded_channels;
    return channel < channels ? pixel / pixels * stride + int64_t{pixel % pixels} * channels + channel : -1;
  }
};

// One thread runs for each element of the output.
template <class T>
struct ExportPredictions {
  PredictionPlaces places;
  const T* output;
  float* predictions;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    if (const int64_t place = places.Of(index); place >= 0)
      predictions[place] = static_cast<float>(output[index]);
  }
};

template <class T>
struct ImportPredictions {
  PredictionPlaces places;
  const float* predictions;
  T* output;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const int64_t place = places.Of(index);
    output[index] = static_cast<T>(place >= 0 ? predictions[place] : 0.0F);
  }
};

// Each thread writes one pack: values plus more, masked, and without the loss scale if `state` is given. All
// but `values` may be null.
template <class T>
struct InspectValues {
  const T* values;
  const T* more;
  const T* mask;
  const StepState* state;
  float* to;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    Floats sum = Load(values, index);
    if (more != nullptr) AddTo(sum, Load(more, index));
    if (mask != nullptr) Mask(sum, Load(mask, index));
    for (uint32_t lane = 0; state != nullptr && lane < kPack; ++lane) sum[lane] /= state->gradient_scale;
    Store(to, index, sum);
  }
};

// One thread runs for each element of the images, whose padding is no whole pack.
template <class T>
struct WidenImages {
  const T* images;
  float* to;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    to[index] = static_cast<float>(images[index]);
  }
};

// One thread runs for each pack.
template <class T>
struct FindOverflow {
  const T* gradient;
  StepState* state;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const Floats values = Load(gradient, index);
    bool finite = true;
    for (uint32_t lane = 0; lane < kPack; ++lane) finite = finite && fabsf(values[lane]) <= 3.4028234e38F;
    if (!finite) state->overflowed = 1;  // Every thread that writes, writes the same.
  }
};

// What LARS needs of the weights, whose tensors begin at multiples of kSegment elements.
struct LarsArrays {
  static constexpr uint32_t kSegment = 128;
  static constexpr uint32_t kSlices = 1024;

  const uint32_t* first_packs;  // It lists where each tensor begins, and then the end.
  const uint32_t* owners;       // It names the tensor of each segment.
  Pack<float, 2>* squares;      // Each slice of a tensor has a sum for the weights and one for the gradient.
  float* trusts;
};

// One thread runs for each tensor and slice.
template <class T>
struct SumLarsSquares {
  LarsArrays at;
  const StepState* state;
  const float* master;
  const T* gradient;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const uint32_t tensor = index / LarsArrays::kSlices;
    const float unscale = 1 / state->gradient_scale;
    Pack<float, 2> squares{};
    for (uint32_t i = at.first_packs[tensor] + index % LarsArrays::kSlices; i < at.first_packs[tensor + 1];
         i += LarsArrays::kSlices) {
      const Floats weights = Load(master, i);
      const Floats scaled = Load(gradient, i);
      for (uint32_t lane = 0; lane < kPack; ++lane) {
        squares[0] += weights[lane] * weights[lane];
        squares[1] += (scaled[lane] * unscale) * (scaled[lane] * unscale);
      }
    }
    at.squares[index] = squares;
  }
};

// One thread runs for each tensor.
struct ComputeTrustRatio {
  LarsArrays at;
  Optimizer optimizer;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t tensor) const {
    double weights = 0;
    double gradient = 0;
    for (uint32_t i = tensor * LarsArrays::kSlices; i < (tensor + 1) * LarsArrays::kSlices; ++i) {
      weights += at.squares[i][0];
      gradient += at.squares[i][1];
    }
    at.trusts[tensor] = optimizer.LarsTrust(weights, gradient);
  }
};

// One thread runs for each pack. `copy` is the weights as the network reads them, or null if it reads the
// master's.
template <class T>
struct UpdateWeights {
  const StepState* state;
  Optimizer optimizer;
  LarsArrays lars;  // If it is empty, the trust is 1.
  const T* gradient;
  float* velocity;
  float* master;
  T* copy;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    if (state->overflowed != 0) return;
    const float trust =
        lars.trusts != nullptr ? lars.trusts[lars.owners[index / (LarsArrays::kSegment / kPack)]] : 1;
    const Sgd sgd = optimizer.For(state->rate, trust);
    const float unscale = 1 / state->gradient_scale;
    const Floats scaled = Load(gradient, index);
    Floats speeds = Load(velocity, index);
    Floats weights = Load(master, index);
    for (uint32_t lane = 0; lane < kPack; ++lane)
      ApplySgd(sgd, scaled[lane] * unscale, speeds[lane], weights[lane]);
    Store(velocity, index, speeds);
    Store(master, index, weights);
    if (copy != nullptr) Store(copy, index, weights);
  }
};

}  // namespace mlcomply::runners::cuda
