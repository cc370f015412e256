// Which example a step sees, and what its pixels are.
#pragma once

#include <cstdint>

#include "base/host_device.h"
#include "models/box.h"
#include "runners/executor/arithmetic/random.h"

namespace mlcomply::runners {

class ImageSource;

// It has figures for each channel, which apply to pixels scaled to [0, 1].
// NOLINTBEGIN(modernize-avoid-c-arrays): device code cannot use std::array.
struct Normalization {
  float mean[3];
  float deviation[3];

  static constexpr Normalization Alike(float mean, float deviation) {
    return {{mean, mean, mean}, {deviation, deviation, deviation}};
  }
};

struct Object {
  models::Box box;
  int32_t label;
};

// What an image shows, for a detector.
struct Objects {
  static constexpr int32_t kMost = 256;

  int32_t count;
  Object each[kMost];
};
// NOLINTEND(modernize-avoid-c-arrays)

// Labelled images, each laid out as height, width, channels. They lie in memory, or come from `source`; with
// neither they are drawn from `synthetic_seed`. It owns nothing.
struct Examples {
  int64_t count;
  int64_t height;
  int64_t width;
  int64_t channels;
  int64_t classes;
  Normalization normalization;
  const uint8_t* pixels = nullptr;
  const int32_t* labels = nullptr;
  const Objects* objects = nullptr;
  const ImageSource* source = nullptr;
  uint64_t synthetic_seed = 0;
};

// Synthetic pixels are uniform, and these are their mean and deviation.
inline constexpr Normalization kNormalizationOfNoise = Normalization::Alike(0.5F, 0.2898F);

struct Pick {
  int64_t example;
  bool flipped;
};

// Returns the run's `position`-th training example. Epochs follow each other without a gap, each in a new
// order.
MLCOMPLY_HOST_DEVICE inline Pick PickForTraining(const Examples& examples, uint64_t run_seed,
                                                 bool random_flips, int64_t position) {
  const uint64_t order = Draw(SeedFor(run_seed, Purpose::kOrder), position / examples.count);
  return {static_cast<int64_t>(Permute(order, position % examples.count, examples.count)),
          random_flips && (Draw(SeedFor(run_seed, Purpose::kFlips), position) & 1) != 0};
}

MLCOMPLY_HOST_DEVICE inline int32_t LabelOf(const Examples& examples, int64_t example) {
  if (examples.labels != nullptr) return examples.labels[example];
  return static_cast<int32_t>(Draw(~examples.synthetic_seed, example) % examples.classes);
}

MLCOMPLY_HOST_DEVICE inline int32_t CountObjects(const Examples& examples, int64_t example) {
  if (examples.objects != nullptr) return examples.objects[example].count;
  return static_cast<int32_t>(1 + Draw(~examples.synthetic_seed, example) % 4);
}

MLCOMPLY_HOST_DEVICE inline Object ObjectOf(const Examples& examples, int64_t example, int32_t i) {
  if (examples.objects != nullptr) return examples.objects[example].each[i];
  RandomStream random{Draw(Draw(~examples.synthetic_seed, example), i)};
  const float width = random.Between(0.1F, 0.8F);
  const float height = random.Between(0.1F, 0.8F);
  const float left = random.Between(0, 1 - width);
  const float top = random.Between(0, 1 - height);
  return {{left, top, left + width, top + height},
          static_cast<int32_t>(1 + random.Below(examples.classes - 1))};
}

MLCOMPLY_HOST_DEVICE inline float PixelOf(const Examples& examples, Pick pick, int64_t row, int64_t column,
                                          int64_t channel) {
  if (pick.flipped) column = examples.width - 1 - column;
  const int64_t at =
      ((pick.example * examples.height + row) * examples.width + column) * examples.channels + channel;
  const uint8_t level = examples.pixels != nullptr ? examples.pixels[at]
                                                   : static_cast<uint8_t>(Draw(examples.synthetic_seed, at));
  // An index that is not a constant would make a GPU copy the arrays from registers to local memory.
  const auto pick_channel = [rgb = channel % 3](const float* of) {
    return rgb == 0 ? of[0] : rgb == 1 ? of[1] : of[2];
  };
  const Normalization& by = examples.normalization;
  return (static_cast<float>(level) / 255 - pick_channel(by.mean)) / pick_channel(by.deviation);
}

}  // namespace mlcomply::runners
