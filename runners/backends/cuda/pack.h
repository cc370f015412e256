// Tensors are stored as image, row, column, channel, with the channels padded to whole packs by zeros.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>

#include "base/host_device.h"

namespace mlcomply::runners::cuda {

inline constexpr uint32_t kPack = 8;  // One thread loads this many channels at once.
// The images have smaller packs: cuDNN has fast first layers for four channels.
inline constexpr uint32_t kInputPack = 4;

inline int64_t RoundUp(int64_t size, int64_t unit) { return (size + unit - 1) / unit * unit; }

template <class T, uint32_t kSize = kPack>
struct alignas(sizeof(T) * kSize < 16 ? sizeof(T) * kSize : 16) Pack {
  MLCOMPLY_HOST_DEVICE T& operator[](uint32_t lane) { return lanes[lane]; }
  MLCOMPLY_HOST_DEVICE const T& operator[](uint32_t lane) const { return lanes[lane]; }

  T lanes[kSize];  // NOLINT(modernize-avoid-c-arrays): device code cannot use std::array.
};

using Floats = Pack<float>;

// Returns pack number `index` of an array.
template <class T>
MLCOMPLY_HOST_DEVICE Floats Load(const T* array, uint32_t index) {
  const Pack<T> stored = reinterpret_cast<const Pack<T>*>(array)[index];
  Floats values;
  for (uint32_t lane = 0; lane < kPack; ++lane) values[lane] = static_cast<float>(stored[lane]);
  return values;
}

template <class T>
MLCOMPLY_HOST_DEVICE void Store(T* array, uint32_t index, const Floats& values) {
  Pack<T> stored;
  for (uint32_t lane = 0; lane < kPack; ++lane) stored[lane] = static_cast<T>(values[lane]);
  reinterpret_cast<Pack<T>*>(array)[index] = stored;
}

MLCOMPLY_HOST_DEVICE inline void AddTo(Floats& sum, const Floats& more) {
  for (uint32_t lane = 0; lane < kPack; ++lane) sum[lane] += more[lane];
}

// Zeroes the lanes in which a ReLU's input or output is not positive.
MLCOMPLY_HOST_DEVICE inline void Mask(Floats& values, const Floats& by) {
  for (uint32_t lane = 0; lane < kPack; ++lane) values[lane] = by[lane] <= 0 ? 0 : values[lane];
}

}  // namespace mlcomply::runners::cuda
