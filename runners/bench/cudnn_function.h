// Times the passes of convolutions, and prints what SuperBench's parser reads.
#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>

#include "runners/bench/convolution_job.h"

namespace mlcomply::runners {

struct CudnnFunctionOptions {
  int64_t warmup_steps = 8;
  int64_t steps = 100;
  int64_t calls_in_step = 1000;
  uint64_t seed = 33931;
  bool json = false;
};

struct ConvolutionDevice {
  std::string name;
  bool has_halves;
  std::function<std::unique_ptr<ConvolutionJob>(const ConvolutionConfig&, const ConvolutionData&)> make_job;
};

// Results go to `out`, and a warning of a long wait to `notices`. A configuration that fails is
// reported, and the rest go on. Returns whether none failed.
bool RunCudnnFunction(const std::vector<ConvolutionConfig>& configs, const CudnnFunctionOptions& options,
                      const ConvolutionDevice& device, std::ostream& out, std::ostream& notices);

}  // namespace mlcomply::runners
