#pragma once

#include <vector>

#include "models/graph.h"
#include "runners/data/annotations.h"

namespace mlcomply::runners {

inline constexpr float kLeastScore = 0.05F;
inline constexpr float kSuppressingOverlap = 0.5F;
// It limits the detections of one class before suppression, and of an image after it.
inline constexpr size_t kMostDetections = 200;

struct Detection {
  int64_t image;  // This is the image's place among the evaluation images.
  int32_t label;
  float score;
  Rectangle place;
};

// Decodes one image's predictions and suppresses the non-maxima of each class. The best come first.
std::vector<Detection> Detect(const models::Graph& graph, const float* predictions, int64_t image,
                              const AnnotatedImage& of_size);

}  // namespace mlcomply::runners
