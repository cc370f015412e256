// Which example a step sees, and what its pixels are.
#pragma once

#include <cstdint>

#include "logger/host_device.h"
#include "runners/arithmetic/random.h"

namespace mlcomply::runners {

// Labelled images in memory, each laid out as height, width, channels. It owns nothing.
struct Examples {
  int64_t count;
  int64_t height;
  int64_t width;
  int64_t channels;
  int64_t classes;
  // Of pixels scaled to [0, 1].
  float mean;
  float deviation;
  // Both null for synthetic data, which is drawn from `synthetic_seed`.
  const uint8_t* pixels;
  const uint8_t* labels;
  uint64_t synthetic_seed;
};

struct Pick {
  int64_t example;
  bool flipped;
};

// The run's `position`-th training example. Epochs follow each other without a gap, each in a new order.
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

// Normalised to mean 0 and deviation 1.
MLCOMPLY_HOST_DEVICE inline float PixelOf(const Examples& examples, Pick pick, int64_t row, int64_t column,
                                          int64_t channel) {
  if (pick.flipped) column = examples.width - 1 - column;
  const int64_t at =
      ((pick.example * examples.height + row) * examples.width + column) * examples.channels + channel;
  const uint8_t level = examples.pixels != nullptr ? examples.pixels[at]
                                                   : static_cast<uint8_t>(Draw(examples.synthetic_seed, at));
  return (static_cast<float>(level) / 255 - examples.mean) / examples.deviation;
}

}  // namespace mlcomply::runners
