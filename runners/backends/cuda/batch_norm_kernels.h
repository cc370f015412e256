// Batch norm with the addition and the ReLU after it. Sums are formed in a fixed order, in three
// kernels: by slices of the rows, by folds of the slices, and by channel.
#pragma once

#include <cmath>

#include "runners/backends/cuda/pack.h"

namespace mlcomply::runners::cuda {

// Thread t of slices * packs takes pack t % packs of every `slices`-th row, so neighbours read
// neighbouring memory, and each keeps its channels' coefficients in registers.
struct RowPartition {
  uint32_t rows;
  uint32_t packs;  // A row has this many.
  uint32_t slices;
  uint32_t folds;

  MLCOMPLY_HOST_DEVICE uint32_t threads() const { return slices * packs; }
  MLCOMPLY_HOST_DEVICE uint32_t end() const { return rows * packs; }
  MLCOMPLY_HOST_DEVICE uint32_t channels() const { return packs * kPack; }
};

// Arrays with an element for each channel.
struct NormArrays {
  float* scale;
  float* shift;
  float* running_mean;
  float* running_variance;
  float* scale_gradient;
  float* shift_gradient;
  // The latest forward pass has set these.
  float* mean;
  float* inverse_deviation;
};

// Each slice or fold has two sums for each channel. All first sums come before all second ones.
MLCOMPLY_HOST_DEVICE inline void StoreSums(float* sums, RowPartition partition, uint32_t thread,
                                           const Floats& first, const Floats& second) {
  Store(sums, thread, first);
  Store(sums, partition.threads() + thread, second);
}

// The normalisation of one pack of channels.
struct Affine {
  MLCOMPLY_HOST_DEVICE Affine(const NormArrays& arrays, uint32_t pack)
      : mean(Load(arrays.mean, pack)), gain(Load(arrays.scale, pack)), shift(Load(arrays.shift, pack)) {
    const Floats inverse = Load(arrays.inverse_deviation, pack);
    for (uint32_t lane = 0; lane < kPack; ++lane) gain[lane] *= inverse[lane];
  }

  MLCOMPLY_HOST_DEVICE Floats Of(Floats x) const {
    for (uint32_t lane = 0; lane < kPack; ++lane)
      x[lane] = fmaf(x[lane] - mean[lane], gain[lane], shift[lane]);
    return x;
  }

  Floats mean, gain, shift;
};

template <class T>
struct SumMoments {
  RowPartition partition;
  const T* x;
  float* sums;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t thread) const {
    Floats first{};
    Floats second{};
    for (uint32_t i = thread; i < partition.end(); i += partition.threads()) {
      const Floats value = Load(x, i);
      AddTo(first, value);
      for (uint32_t lane = 0; lane < kPack; ++lane) second[lane] += value[lane] * value[lane];
    }
    StoreSums(sums, partition, thread, first, second);
  }
};

// It takes 2 * folds * channels threads.
struct FoldSums {
  RowPartition partition;
  const float* sums;
  float* folded;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t thread) const {
    const uint32_t fold_size = partition.folds * partition.channels();
    const uint32_t size = partition.slices * partition.channels();
    const float* own = sums + size_t{thread / fold_size} * size;
    double total = 0;
    for (uint32_t i = thread % fold_size; i < size; i += fold_size) total += own[i];
    folded[thread] = static_cast<float>(total);
  }
};

// The first (0) or second (1) sum of a channel.
MLCOMPLY_HOST_DEVICE inline double TotalOf(const float* folded, RowPartition partition, uint32_t which,
                                           uint32_t channel) {
  double total = 0;
  for (uint32_t fold = 0; fold < partition.folds; ++fold)
    total += folded[(which * partition.folds + fold) * partition.channels() + channel];
  return total;
}

// One thread runs for each channel. Without sums it takes the running statistics, for evaluation.
struct FinishStatistics {
  RowPartition partition;
  NormArrays arrays;
  const float* folded;
  float momentum;
  float epsilon;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t c) const {
    double mean = arrays.running_mean[c];
    double variance = arrays.running_variance[c];
    if (folded != nullptr) {
      const double rows = partition.rows;
      mean = TotalOf(folded, partition, 0, c) / rows;
      variance = TotalOf(folded, partition, 1, c) / rows - mean * mean;
      if (variance < 0) variance = 0;
      const double unbiased = rows > 1 ? variance * rows / (rows - 1) : variance;
      arrays.running_mean[c] = static_cast<float>(momentum * arrays.running_mean[c] + (1 - momentum) * mean);
      arrays.running_variance[c] =
          static_cast<float>(momentum * arrays.running_variance[c] + (1 - momentum) * unbiased);
    }
    arrays.mean[c] = static_cast<float>(mean);
    arrays.inverse_deviation[c] = static_cast<float>(1 / sqrt(variance + epsilon));
  }
};

template <class T>
struct Normalize {
  RowPartition partition;
  NormArrays arrays;
  const T* x;
  const T* addend;  // It may be null.
  bool relu;
  T* y;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t thread) const {
    const Affine affine(arrays, thread % partition.packs);
    for (uint32_t i = thread; i < partition.end(); i += partition.threads()) {
      Floats value = affine.Of(Load(x, i));
      if (addend != nullptr) AddTo(value, Load(addend, i));
      if (relu) Mask(value, value);
      Store(y, i, value);
    }
  }
};

// The gradient at the normalisation's own output.
template <class T>
struct IncomingGradient {
  T* dy;
  const T* more;         // This is a second part, or null.
  const T* relu_output;  // It is null unless a ReLU follows an addition.
  bool relu_of_x;        // A ReLU follows directly: its mask is computed again, which saves a read.

  // Whether the first pass writes the gradient back to `dy`.
  MLCOMPLY_HOST_DEVICE bool is_rewritten() const { return more != nullptr || relu_output != nullptr; }
};

template <class T>
struct SumGradients {
  static constexpr int kResidentBlocks = 3;

  RowPartition partition;
  NormArrays arrays;
  IncomingGradient<T> incoming;
  const T* x;
  float* sums;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t thread) const {
    const Affine affine(arrays, thread % partition.packs);
    Floats first{};
    Floats second{};
    for (uint32_t i = thread; i < partition.end(); i += partition.threads()) {
      const Floats input = Load(x, i);
      Floats gradient = Load(incoming.dy, i);
      if (incoming.more != nullptr) AddTo(gradient, Load(incoming.more, i));
      if (incoming.relu_output != nullptr) Mask(gradient, Load(incoming.relu_output, i));
      if (incoming.relu_of_x) Mask(gradient, affine.Of(input));
      if (incoming.is_rewritten()) Store(incoming.dy, i, gradient);
      AddTo(first, gradient);
      for (uint32_t lane = 0; lane < kPack; ++lane)
        second[lane] += gradient[lane] * (input[lane] - affine.mean[lane]);
    }
    StoreSums(sums, partition, thread, first, second);
  }
};

// One thread runs for each channel.
struct FinishGradients {
  RowPartition partition;
  NormArrays arrays;
  const float* folded;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t c) const {
    arrays.shift_gradient[c] = static_cast<float>(TotalOf(folded, partition, 0, c));
    arrays.scale_gradient[c] =
        static_cast<float>(TotalOf(folded, partition, 1, c) * arrays.inverse_deviation[c]);
  }
};

template <class T>
struct NormalizeBackward {
  static constexpr int kResidentBlocks = 3;

  RowPartition partition;
  NormArrays arrays;
  IncomingGradient<T> incoming;
  const T* x;
  T* dx;  // It may be `incoming.dy`.

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t thread) const {
    const uint32_t pack = thread % partition.packs;
    const Affine affine(arrays, pack);
    const Floats inverse = Load(arrays.inverse_deviation, pack);
    Floats offset = Load(arrays.shift_gradient, pack);
    Floats slope = Load(arrays.scale_gradient, pack);
    for (uint32_t lane = 0; lane < kPack; ++lane) {
      offset[lane] /= static_cast<float>(partition.rows);
      slope[lane] *= inverse[lane] / static_cast<float>(partition.rows);
    }
    for (uint32_t i = thread; i < partition.end(); i += partition.threads()) {
      const Floats input = Load(x, i);
      Floats gradient = Load(incoming.dy, i);
      if (incoming.relu_of_x) Mask(gradient, affine.Of(input));
      for (uint32_t lane = 0; lane < kPack; ++lane) {
        gradient[lane] = (gradient[lane] - offset[lane] - (input[lane] - affine.mean[lane]) * slope[lane]) *
                         affine.gain[lane];
      }
      Store(dx, i, gradient);
    }
  }
};

}  // namespace mlcomply::runners::cuda
