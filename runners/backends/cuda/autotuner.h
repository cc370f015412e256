#pragma once

#include <functional>
#include <map>

#include "runners/backends/cuda/convolution_plan.h"
#include "runners/backends/cuda/cuda_backend.h"
#include "runners/backends/cuda/engine_cache.h"

namespace mlcomply::runners::cuda {

// Chooses an engine for each problem by timing, once. The operands are random, since a GPU multiplies zeros
// at a higher clock. Everything throws an Error on failure.
class Autotuner {
 public:
  // The plans use `scratch` as their workspace.
  Autotuner(Context& context, const CudaOptions& options, Scratch scratch);

  const ConvolutionPlan& Choose(const ConvolutionProblem& problem);

  // Returns the plan for `fused`, or null where cuDNN has no engine for it or the unfused form is faster.
  // That form is the plain convolution and then `queue_rest`.
  const ConvolutionPlan* ChooseFused(const ConvolutionProblem& fused,
                                     const std::function<void(const ConvolutionOperands&)>& queue_rest);

 private:
  std::optional<ConvolutionPlan> Restore(const ConvolutionProblem& problem, const std::string& engine_name);
  std::optional<ConvolutionPlan> Time(const ConvolutionProblem& problem, const ConvolutionOperands& operands);
  void Record(const ConvolutionProblem& problem, const EngineChoice& choice);

  Context& context_;
  const CudaOptions options_;
  const Scratch scratch_;
  const EngineCache cache_;
  std::map<ConvolutionProblem, std::optional<ConvolutionPlan>> plans_;
  std::string refusal_;
};

}  // namespace mlcomply::runners::cuda
