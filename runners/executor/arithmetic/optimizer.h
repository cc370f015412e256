#pragma once

#include <cmath>
#include <cstdint>

#include "base/host_device.h"

namespace mlcomply::runners {

// A linear warm-up to `base_rate`, then a decay.
struct Schedule {
  enum class Decay : uint8_t {
    kLinear,  // The rate reaches zero after the last step.
    kSteps,   // The rate falls to a tenth at each boundary.
    kSquare,  // A polynomial of power 2 reaches kEndRate after the last step.
  };
  static constexpr int kBoundaries = 3;
  static constexpr double kEndRate = 1e-4;

  double base_rate;
  int64_t warmup_steps;
  int64_t total_steps;
  Decay decay;
  int64_t boundaries[kBoundaries];  // NOLINT(modernize-avoid-c-arrays): device code cannot use std::array.

  MLCOMPLY_HOST_DEVICE int64_t square_steps() const { return total_steps - warmup_steps + 1; }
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
  } else if (schedule.decay == Schedule::Decay::kSquare) {
    const double left = static_cast<double>(step < schedule.total_steps ? schedule.total_steps - step : 0) /
                        static_cast<double>(schedule.square_steps());
    return static_cast<float>(Schedule::kEndRate + (schedule.base_rate - Schedule::kEndRate) * left * left);
  } else {
    for (const int64_t boundary : schedule.boundaries) share *= step >= boundary ? 0.1 : 1;
  }
  return static_cast<float>(schedule.base_rate * share);
}

// As in PyTorch, plain SGD has the learning rate in `rate`. LARS has it in `gain`.
struct Sgd {
  float rate;
  float momentum;
  float weight_decay;
  float gain = 1;
};

MLCOMPLY_HOST_DEVICE inline void ApplySgd(Sgd sgd, float gradient, float& velocity, float& weight) {
  velocity = sgd.momentum * velocity + sgd.gain * (gradient + sgd.weight_decay * weight);
  weight -= sgd.rate * velocity;
}

struct Optimizer {
  float momentum;
  float weight_decay;
  bool lars;  // LARS is by You, Gitman and Ginsburg (2017).

  // `trust` is LarsTrust for weights, and 1 for biases and batch norm.
  MLCOMPLY_HOST_DEVICE Sgd For(float rate, float trust) const {
    return lars ? Sgd{1, momentum, weight_decay, rate * trust} : Sgd{rate, momentum, weight_decay};
  }

  // It takes the sums of squares of one tensor and of its gradient. The epsilon is 0.
  MLCOMPLY_HOST_DEVICE float LarsTrust(double weight_squares, double gradient_squares) const {
    constexpr double kCoefficient = 0.001;
    if (weight_squares == 0 || gradient_squares == 0) return 1;
    const double norm = sqrt(weight_squares);
    return static_cast<float>(kCoefficient * norm / (sqrt(gradient_squares) + weight_decay * norm));
  }
};

}  // namespace mlcomply::runners
