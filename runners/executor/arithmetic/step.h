// The parts of a step around the network, as kernels that every device launches.
#pragma once

#include <cstring>

#include "logger/deferred/shared_word.h"
#include "runners/executor/arithmetic/examples.h"
#include "runners/executor/arithmetic/loss.h"
#include "runners/executor/arithmetic/loss_scale.h"
#include "runners/executor/arithmetic/optimizer.h"

namespace mlcomply::runners {

// All that changes from step to step. It lies on the device, since a graph's arguments are frozen.
struct StepState {
  int64_t step;
  float rate;
  // These two are neighbours, so that the ranks exchange them as one.
  float loss;
  float accuracy;
  LossScale scale;
  float gradient_scale;  // The latest gradients hold this factor.
  uint64_t overflowed;
};

// What a step knows of its data set. It lies on the device, so that the step can be captured before the data
// has been touched.
struct StepInputs {
  Examples examples;
  bool staged;  // If set, the examples are one batch, which a loader has picked.
  Schedule schedule;
};

// It lies in pinned host memory, where the host follows the steps without waiting.
struct StepReport {
  uint64_t steps;
  uint64_t loss_and_accuracy;  // It holds the bits of two floats.
};

// There is one for each image of the batch.
struct BatchSlot {
  Pick pick;
  int32_t label;
  int32_t matched_boxes;
  float accuracy;
  float loss;
  int64_t correct_in_evaluation;
};

// Where a rank's images stand in the run's one sequence of examples.
struct BatchOrder {
  uint64_t seed;
  bool random_flips;
  int64_t global_batch_size;
  int64_t rank_offset;

  MLCOMPLY_HOST_DEVICE int64_t PositionOf(int64_t step, int64_t i) const {
    return step * global_batch_size + rank_offset + i;
  }
};

struct PickTrainingBatch {
  const StepInputs* inputs;
  BatchOrder order;
  const StepState* state;
  BatchSlot* slots;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    const Examples& examples = inputs->examples;
    slots[i].pick = inputs->staged ? Pick{i, false}
                                   : PickForTraining(examples, order.seed, order.random_flips,
                                                     order.PositionOf(state->step, i));
    slots[i].label = LabelOf(examples, slots[i].pick.example);
  }
};

// A short batch is filled up with its last example, under a label that matches nothing.
struct PickInOrder {
  Examples examples;
  int64_t first;
  int64_t count;
  BatchSlot* slots;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    slots[i].pick = {first + (i < count ? i : count - 1), false};
    slots[i].label = i < count ? LabelOf(examples, first + i) : -1;
  }
};

// One thread runs for each image.
struct ComputeLoss {
  const float* logits;
  int64_t classes;
  int64_t batch_size;
  float smoothing;
  const StepState* state;
  BatchSlot* slots;
  float* gradient;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    const float scale = state->scale.factor / static_cast<float>(batch_size);
    const float* own = logits + i * classes;
    slots[i].loss = CrossEntropy(own, classes, slots[i].label, scale, gradient + i * classes, smoothing);
    slots[i].accuracy = ArgMax(own, classes) == slots[i].label ? 1 : 0;
  }
};

struct CountCorrectImages {
  const float* logits;
  int64_t classes;
  bool first_batch;
  BatchSlot* slots;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    if (first_batch) slots[i].correct_in_evaluation = 0;
    if (ArgMax(logits + i * classes, classes) == slots[i].label) ++slots[i].correct_in_evaluation;
  }
};

struct SummarizeBatch {
  const BatchSlot* slots;
  int64_t batch_size;
  const Schedule* schedule;
  StepState* state;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const {
    float loss = 0;
    float accuracy = 0;
    for (int64_t i = 0; i < batch_size; ++i) {
      loss += slots[i].loss;
      accuracy += slots[i].accuracy;
    }
    state->loss = loss / static_cast<float>(batch_size);
    state->accuracy = accuracy / static_cast<float>(batch_size);
    state->rate = LearningRate(*schedule, state->step);
    state->gradient_scale = state->scale.factor;
    state->overflowed = 0;
  }
};

struct FinishStep {
  bool scales_loss;
  StepState* state;
  StepReport* report;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const {
    if (scales_loss) state->scale = NextLossScale(state->scale, state->overflowed != 0);
    const struct { float loss, accuracy; } figures{state->loss, state->accuracy};
    uint64_t bits = 0;
    memcpy(&bits, &figures, sizeof(bits));
    internal::StoreRelease(report->loss_and_accuracy, bits);
    internal::StoreRelease(report->steps, ++state->step);
  }
};

}  // namespace mlcomply::runners
