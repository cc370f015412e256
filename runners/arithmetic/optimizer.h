#pragma once

#include <cstdint>

#include "logger/host_device.h"

namespace mlcomply::runners {

// A linear warm-up to `base_rate`, then a decay.
struct Schedule {
  enum class Decay : uint8_t {
    kLinear,  // Reaches zero after the last step.
    kSteps,   // A tenth at each boundary.
  };
  static constexpr int kBoundaries = 3;

  double base_rate;
  int64_t warmup_steps;
  int64_t total_steps;
  Decay decay;
  int64_t boundaries[kBoundaries];  // NOLINT(modernize-avoid-c-arrays): device code cannot use std::array.
};

// `step` counts from 0.
MLCOMPLY_HOST_DEVICE inline float LearningRate(const Schedule& schedule, int64_t step) {
  double share = 1;
  if (step < schedule.warmup_steps) {
    share = static_cast<double>(step + 1) / static_cast<double>(schedule.warmup_steps);
  } else if (schedule.decay == Schedule::Decay::kLinear) {
    const int64_t left = schedule.total_steps - step;
    share = left <= 0 ? 0
                      : static_cast<double>(left) /
                            static_cast<double>(schedule.total_steps - schedule.warmup_steps);
  } else {
    for (const int64_t boundary : schedule.boundaries) share *= step >= boundary ? 0.1 : 1;
  }
  return static_cast<float>(schedule.base_rate * share);
}

struct Sgd {
  float rate;
  float momentum;
  float weight_decay;
};

// The rate scales the velocity and not the gradient, as in PyTorch and TensorFlow's MomentumOptimizer.
MLCOMPLY_HOST_DEVICE inline void ApplySgd(Sgd sgd, float gradient, float& velocity, float& weight) {
  velocity = sgd.momentum * velocity + (gradient + sgd.weight_decay * weight);
  weight -= sgd.rate * velocity;
}

}  // namespace mlcomply::runners
