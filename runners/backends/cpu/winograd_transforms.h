// The transforms of F(4x4, 3x3) (Lavin and Gray, 2016), under which a 3x3 convolution becomes 36 matrix
// products with a quarter of the multiplications. The backward pass applies the transposed transforms.
#pragma once

#include <cstdint>

namespace mlcomply::runners::cpu::winograd {

inline constexpr int64_t kTile = 4;
inline constexpr int64_t kProducts = 36;

// Some blocks of channels of one image, and their columns in the 36 matrices, which have a row for each tile.
struct Strip {
  int64_t block;  // A block has 8 or 16 channels.
  int64_t blocks;
  int64_t height;
  int64_t width;
  float* planes;
  float* matrices;
  int64_t row_stride;
  int64_t matrix_stride;
};

void FromInput(const Strip& strip);
// `bias` has a value for each channel, or is null.
void ToOutput(const Strip& strip, const float* bias);
void FromOutputGradient(const Strip& strip);
void ToInputGradient(const Strip& strip);

// There are `count` values, a multiple of 8, for each of a filter's 9 positions and each of the 36 matrices.
struct Filters {
  int64_t count;
  float* weights;
  int64_t weight_stride;
  float* matrices;
  int64_t matrix_stride;
};

void FromWeights(const Filters& filters);
void ToWeightsGradient(const Filters& filters);

}  // namespace mlcomply::runners::cpu::winograd
