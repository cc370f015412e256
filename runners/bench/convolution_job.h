// One convolution pass to be timed, and what a device must provide for it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runners/executor/convolution_shape.h"

namespace mlcomply::runners {

struct ConvolutionConfig {
  std::string text{};  // It is JSON without spaces, and names the result.
  ConvolutionPass pass{};
  ConvolutionShape shape{};
  int algorithm = 0;
  bool auto_algorithm = false;  // The fastest takes the place of `algorithm`.
  bool half_data = false;
  bool half_sums = false;
  bool tensor_op = false;
};

// x and y are laid out by their strides; the filter is dense.
struct ConvolutionData {
  std::vector<float> x;
  std::vector<float> w;
  std::vector<float> y;
};

// Returns the one of x, w and y that the pass writes.
auto& OutputOf(ConvolutionPass pass, auto& tensors) {
  if (pass == ConvolutionPass::kForward) return tensors.y;
  return pass == ConvolutionPass::kBackwardData ? tensors.x : tensors.w;
}

class ConvolutionJob {
 public:
  ConvolutionJob() = default;
  ConvolutionJob(const ConvolutionJob&) = delete;
  ConvolutionJob& operator=(const ConvolutionJob&) = delete;
  virtual ~ConvolutionJob() = default;

  // Returns the seconds that the calls took together.
  virtual double Run(int64_t calls) = 0;

  // The output of the latest call, laid out as in ConvolutionData.
  virtual std::vector<float> Result() = 0;

  // Names what the library has chosen to compute it with, or is empty if the library does not say.
  virtual std::string EngineName() const { return ""; }
};

}  // namespace mlcomply::runners
