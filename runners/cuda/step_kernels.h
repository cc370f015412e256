// The parts of a step around the network: its batch, loss, schedule and update.
#pragma once

#include <cstring>

#include "logger/deferred/shared_word.h"
#include "runners/arithmetic/examples.h"
#include "runners/arithmetic/loss.h"
#include "runners/arithmetic/loss_scale.h"
#include "runners/arithmetic/optimizer.h"
#include "runners/cuda/pack.h"

namespace mlcomply::runners::cuda {

// All that changes from step to step. It lies on the device, since a graph's arguments are frozen.
struct StepState {
  int64_t step;
  float rate;
  float loss;
  float accuracy;
  LossScale scale;
  float gradient_scale;  // The factor in the latest gradients.
  uint64_t overflowed;
};

// In pinned host memory, where the host follows the steps without waiting.
struct StepReport {
  uint64_t steps;
  uint64_t loss_and_accuracy;  // Two floats.
};

// One for each image of the batch.
struct BatchSlot {
  Pick pick;
  int32_t label;
  bool correct;
  float loss;
  int64_t correct_in_evaluation;
};

struct PickTrainingBatch {
  Examples examples;
  uint64_t seed;
  bool random_flips;
  int64_t batch_size;
  const StepState* state;
  BatchSlot* slots;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    slots[i].pick = PickForTraining(examples, seed, random_flips, state->step * batch_size + i);
    slots[i].label = LabelOf(examples, slots[i].pick.example);
  }
};

// A short last batch is filled up with the last example, under a label that matches nothing.
struct PickEvaluationBatch {
  Examples examples;
  int64_t first;
  BatchSlot* slots;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    const bool inside = first + i < examples.count;
    slots[i].pick = {inside ? first + i : examples.count - 1, false};
    slots[i].label = inside ? LabelOf(examples, first + i) : -1;
    if (first == 0) slots[i].correct_in_evaluation = 0;
  }
};

// Each thread writes kInputPack channels of one pixel.
template <class T>
struct LoadImages {
  Examples examples;
  uint32_t packs;
  const BatchSlot* slots;
  T* images;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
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

// For each pack: the loss works in floats, whatever the network does.
template <class From, class To>
struct Convert {
  const From* from;
  To* to;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const { Store(to, index, Load(from, index)); }
};

// For each image. It leaves the gradient's padding as it is, at zero.
struct ComputeLoss {
  const float* logits;
  int64_t stride;
  int64_t classes;
  int64_t batch_size;
  const StepState* state;
  BatchSlot* slots;
  float* gradient;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    const float scale = state->scale.factor / static_cast<float>(batch_size);
    slots[i].loss = CrossEntropy(logits + i * stride, classes, slots[i].label, scale, gradient + i * stride);
    slots[i].correct = ArgMax(logits + i * stride, classes) == slots[i].label;
  }
};

struct CountCorrectImages {
  const float* logits;
  int64_t stride;
  int64_t classes;
  BatchSlot* slots;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t i) const {
    if (ArgMax(logits + i * stride, classes) == slots[i].label) ++slots[i].correct_in_evaluation;
  }
};

struct SummarizeBatch {
  const BatchSlot* slots;
  int64_t batch_size;
  Schedule schedule;
  StepState* state;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const {
    float loss = 0;
    float correct = 0;
    for (int64_t i = 0; i < batch_size; ++i) {
      loss += slots[i].loss;
      correct += slots[i].correct ? 1.0F : 0.0F;
    }
    state->loss = loss / static_cast<float>(batch_size);
    state->accuracy = correct / static_cast<float>(batch_size);
    state->rate = LearningRate(schedule, state->step);
    state->gradient_scale = state->scale.factor;
    state->overflowed = 0;
  }
};

// For each pack.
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

// For each pack. `copy` is the weights as the network reads them, or null if it reads the master's.
template <class T>
struct UpdateWeights {
  const StepState* state;
  float momentum;
  float weight_decay;
  const T* gradient;
  float* velocity;
  float* master;
  T* copy;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t index) const {
    if (state->overflowed != 0) return;
    const Sgd sgd{state->rate, momentum, weight_decay};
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

struct FinishStep {
  bool scales_loss;
  StepState* state;
  StepReport* report;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const {
    if (scales_loss) state->scale = NextLossScale(state->scale, state->overflowed != 0);
    const Pack<float, 2> figures{{state->loss, state->accuracy}};
    uint64_t bits = 0;
    memcpy(&bits, &figures, sizeof(bits));
    internal::StoreRelease(report->loss_and_accuracy, bits);
    internal::StoreRelease(report->steps, ++state->step);
  }
};

}  // namespace mlcomply::runners::cuda
