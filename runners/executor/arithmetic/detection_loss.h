// SSD's loss, in the order of its kernels. An image's loss is that of its matched boxes and of three times as
// many of the worst others, over the number of matched ones.
#pragma once

#include "runners/executor/arithmetic/step.h"

namespace mlcomply::runners {

// A predicted offset of 1 moves a box by a tenth of its side, or stretches it by e^0.2.
inline constexpr float kShiftUnit = 0.1F;
inline constexpr float kStretchUnit = 0.2F;

MLCOMPLY_HOST_DEVICE inline models::Box DecodeBox(const models::Box& by_default, const float* offsets) {
  return models::Box::Around(by_default.x() + offsets[0] * kShiftUnit * by_default.width(),
                             by_default.y() + offsets[1] * kShiftUnit * by_default.height(),
                             by_default.width() * expf(offsets[2] * kStretchUnit),
                             by_default.height() * expf(offsets[3] * kStretchUnit));
}

// There is one for each image and default box.
struct BoxOutcome {
  float loss;
  bool matched;
  bool correct;
};

struct DetectionArrays {
  const Examples* examples;
  int64_t classes;
  uint32_t boxes;  // There are this many default boxes.
  const models::Box* defaults;
  const float* predictions;
  float* gradient;
  BatchSlot* slots;
  uint32_t* nearest;  // For each image and object, it names the default box that overlaps it most.
  BoxOutcome* outcomes;
  float* counted_losses;

  MLCOMPLY_HOST_DEVICE int64_t row_size() const { return models::kBoxOffsets + classes; }
};

// Objects::kMost threads run for each image.
struct FindNearestDefaults {
  DetectionArrays at;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const int64_t example = at.slots[index / Objects::kMost].pick.example;
    const auto i = static_cast<int32_t>(index % Objects::kMost);
    if (i >= CountObjects(*at.examples, example)) return;
    const models::Box box = ObjectOf(*at.examples, example, i).box;
    float most = -1;
    uint32_t nearest = 0;
    for (uint32_t other = 0; other < at.boxes; ++other) {
      const float overlap = Overlap(box, at.defaults[other]);
      nearest = overlap > most ? other : nearest;
      most = overlap > most ? overlap : most;
    }
    at.nearest[index] = nearest;
  }
};

// One thread runs for each image and default box. The gradient is not yet weighted.
struct MatchBoxes {
  DetectionArrays at;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const models::Box by_default = at.defaults[index % at.boxes];
    const Object match = Match(index / at.boxes, index % at.boxes);
    const float* offsets = at.predictions + index * at.row_size();
    float* gradient = at.gradient + index * at.row_size();
    const float* logits = offsets + models::kBoxOffsets;
    float loss = CrossEntropy(logits, at.classes, match.label, 1, gradient + models::kBoxOffsets);
    const bool matched = match.label != 0;
    const auto fit = [&](int i, float wanted) {
      const float error = matched ? offsets[i] - wanted : 0;
      loss += fabsf(error) < 1 ? error * error / 2 : fabsf(error) - 0.5F;
      gradient[i] = fabsf(error) < 1 ? error : copysignf(1, error);
    };
    fit(0, (match.box.x() - by_default.x()) / by_default.width() / kShiftUnit);
    fit(1, (match.box.y() - by_default.y()) / by_default.height() / kShiftUnit);
    fit(2, logf(match.box.width() / by_default.width()) / kStretchUnit);
    fit(3, logf(match.box.height() / by_default.height()) / kStretchUnit);
    at.outcomes[index] = {loss, matched, matched && ArgMax(logits, at.classes) == match.label};
  }

  // Returns the last object whose nearest box this is, or else the one that overlaps it most, by over a half.
  MLCOMPLY_HOST_DEVICE Object Match(uint32_t image, uint32_t box) const {
    const int64_t example = at.slots[image].pick.example;
    Object match{at.defaults[box], 0};
    float most = 0.5F;
    for (int32_t i = 0; i < CountObjects(*at.examples, example); ++i) {
      const Object object = ObjectOf(*at.examples, example, i);
      const bool claims = at.nearest[image * Objects::kMost + i] == box;
      const float overlap = claims ? 2 : Overlap(object.box, at.defaults[box]);
      if (!claims && overlap <= most) continue;
      most = overlap;
      match = object;
    }
    return match;
  }
};

// One thread runs for each image. Its accuracy is the share of the matched boxes that have the right class.
struct CountMatches {
  DetectionArrays at;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t image) const {
    int32_t matched = 0;
    float correct = 0;
    for (uint32_t box = image * at.boxes; box < (image + 1) * at.boxes; ++box) {
      matched += at.outcomes[box].matched ? 1 : 0;
      correct += at.outcomes[box].correct ? 1.0F : 0.0F;
    }
    at.slots[image].matched_boxes = matched;
    at.slots[image].accuracy = matched > 0 ? correct / static_cast<float>(matched) : 0;
  }
};

// One thread runs for each image and default box. A box is ranked by counting those before it, which for most
// ends early.
struct MineHardNegatives {
  DetectionArrays at;
  int64_t batch_size;
  const StepState* state;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    const uint32_t first = index / at.boxes * at.boxes;
    const int32_t matched = at.slots[index / at.boxes].matched_boxes;
    const BoxOutcome own = at.outcomes[index];
    int32_t places = 3 * matched;
    for (uint32_t other = first; !own.matched && places > 0 && other < first + at.boxes; ++other) {
      const BoxOutcome rival = at.outcomes[other];
      const bool before = rival.loss > own.loss || (rival.loss == own.loss && other < index);
      places -= before && !rival.matched ? 1 : 0;
    }
    const float weight = places > 0 ? 1 / static_cast<float>(matched) : 0;
    at.counted_losses[index] = own.loss * weight;
    const float scale = weight * state->scale.factor / static_cast<float>(batch_size);
    float* gradient = at.gradient + index * at.row_size();
    for (int64_t i = 0; i < at.row_size(); ++i) gradient[i] *= scale;
  }
};

// One thread runs for each image.
struct SumBoxLosses {
  DetectionArrays at;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t image) const {
    float loss = 0;
    for (uint32_t box = image * at.boxes; box < (image + 1) * at.boxes; ++box) loss += at.counted_losses[box];
    at.slots[image].loss = loss;
  }
};

}  // namespace mlcomply::runners
