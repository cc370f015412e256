// The memory-bound loops of a step, vectorised for the processor at hand.
//
// A plane is one image's values for one block of channels. Element i of a plane belongs to lane
// i % 16, so with blocks of 8 each channel has two lanes.
#pragma once

#include <array>
#include <cstdint>

#include "runners/executor/arithmetic/optimizer.h"

namespace mlcomply::runners::cpu {

inline constexpr int kLanes = 16;
using Lanes = std::array<float, kLanes>;

struct LaneSums {
  Lanes first;
  Lanes second;
};

// The sums of x - pivot and of its square. A pivot near the mean keeps the variance accurate.
LaneSums SumMoments(const float* x, int64_t size, Lanes pivot);

// y = (x - mean) * gain + shift, plus the addend unless it is null, then the ReLU if asked.
void Normalize(const float* x, const float* addend, bool relu, int64_t size, Lanes mean, Lanes gain,
               Lanes shift, float* y);

// Adds `more` to `dy`, and zeroes it where `relu_output` is not positive; either may be null.
// Returns the sums of dy and of dy * (x - mean).
LaneSums GatherGradient(float* dy, const float* more, const float* relu_output, const float* x, int64_t size,
                        Lanes mean);

// Forms the same sums for a ReLU that follows Normalize without an addend. It computes the sign of the ReLU's
// input again, and so neither reads its output nor writes dy.
LaneSums SumGradient(const float* dy, const float* x, int64_t size, Lanes mean, Lanes gain, Lanes shift);

// dx = (dy - offset - (x - mean) * slope) * gain. With `relu_shift`, dy counts as in SumGradient.
void NormalizeBackward(const float* dy, const float* x, int64_t size, Lanes mean, Lanes offset, Lanes slope,
                       Lanes gain, const Lanes* relu_shift, float* dx);

double SumSquares(const float* x, int64_t size);

void UpdateWeights(Sgd sgd, const float* gradient, int64_t size, float* velocity, float* weights);

}  // namespace mlcomply::runners::cpu
