#pragma once

#include <cmath>
#include <cstdint>

#include "base/host_device.h"

namespace mlcomply::runners {

// Among equal values, the first wins.
MLCOMPLY_HOST_DEVICE inline int64_t ArgMax(const float* logits, int64_t classes) {
  int64_t best = 0;
  for (int64_t i = 1; i < classes; ++i) {
    if (logits[i] > logits[best]) best = i;
  }
  return best;
}

// Returns one example's softmax cross-entropy, and writes its gradient times `scale`. The share `smoothing`
// of the label is spread over all classes.
MLCOMPLY_HOST_DEVICE inline float CrossEntropy(const float* logits, int64_t classes, int64_t label,
                                               float scale, float* gradient, float smoothing = 0) {
  const float largest = logits[ArgMax(logits, classes)];
  const float spread = smoothing / static_cast<float>(classes);
  float total = 0;
  float expected = (1 - smoothing) * (logits[label] - largest);
  for (int64_t i = 0; i < classes; ++i) {
    gradient[i] = expf(logits[i] - largest);
    total += gradient[i];
    expected += spread * (logits[i] - largest);
  }
  for (int64_t i = 0; i < classes; ++i)
    gradient[i] = (gradient[i] / total - spread - (i == label ? 1 - smoothing : 0.0F)) * scale;
  return logf(total) - expected;
}

}  // namespace mlcomply::runners
