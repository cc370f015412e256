#pragma once

#include <cmath>
#include <cstdint>

#include "logger/host_device.h"

namespace mlcomply::runners {

// The first of the largest.
MLCOMPLY_HOST_DEVICE inline int64_t ArgMax(const float* logits, int64_t classes) {
  int64_t best = 0;
  for (int64_t i = 1; i < classes; ++i) {
    if (logits[i] > logits[best]) best = i;
  }
  return best;
}

// Returns one example's softmax cross-entropy, and writes its gradient times `scale`.
MLCOMPLY_HOST_DEVICE inline float CrossEntropy(const float* logits, int64_t classes, int64_t label,
                                               float scale, float* gradient) {
  const float largest = logits[ArgMax(logits, classes)];
  float total = 0;
  for (int64_t i = 0; i < classes; ++i) {
    gradient[i] = expf(logits[i] - largest);
    total += gradient[i];
  }
  for (int64_t i = 0; i < classes; ++i)
    gradient[i] = (gradient[i] / total - (i == label ? 1.0F : 0.0F)) * scale;
  return logf(total) - (logits[label] - largest);
}

}  // namespace mlcomply::runners
