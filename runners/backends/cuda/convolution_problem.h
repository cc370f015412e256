// What cuDNN is asked to compute, in terms that need neither cuDNN nor a device.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "models/graph.h"
#include "runners/executor/convolution_shape.h"
#include "runners/executor/precision.h"

namespace mlcomply::runners::cuda {

// What a forward pass computes from its result while that is still in registers.
enum class Fusion : uint8_t {
  kNone,
  kStatistics,  // A batch norm needs each channel's sum and sum of squares.
  kBias,
  kBiasRelu,
};

struct ConvolutionProblem {
  ConvolutionShape shape;
  ConvolutionPass pass;
  Precision precision;
  Fusion fusion = Fusion::kNone;
  bool channels_last_filter = true;
  bool half_sums = false;  // Only the benchmark asks for them.

  auto operator<=>(const ConvolutionProblem&) const = default;
};

// Returns a text such as "forward+statistics fp16 x=256x64x56x56 w=64x64x3x3 stride=1x1 padding=1x1". It
// tells a model's problems apart.
std::string ToString(const ConvolutionProblem& problem);

// Returns the shape with its channels padded to whole packs. Throws an Error if a batch of it is too large
// for cuDNN.
ImageShape PaddedShape(ImageShape shape, int64_t pack, int64_t batch_size);

// All that one convolution of a model may need.
struct LayerProblems {
  ConvolutionProblem forward;
  std::optional<ConvolutionProblem> fused_forward;
  ConvolutionProblem backward_filter;
  std::optional<ConvolutionProblem> backward_data;  // The images need no gradient.
};

// The key is the convolution's weights. Channels are padded as the back end stores them.
std::map<models::ParameterId, LayerProblems> ListConvolutions(const models::Graph& graph, int64_t batch_size,
                                                              Precision precision);

}  // namespace mlcomply::runners::cuda
