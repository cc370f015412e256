#pragma once

#include <memory>
#include <optional>
#include <span>

#include "runners/backends/cuda/context.h"
#include "runners/backends/cuda/cudnn_graph.h"

namespace mlcomply::runners::cuda {

struct Scratch {
  void* memory;
  size_t bytes;
};

// A problem with the engine that computes it. The engine's plan is built.
struct ConvolutionPlan {
  ConvolutionProblem problem;
  std::shared_ptr<CudnnGraph> graph;
  Engine engine;
  double seconds = 0;  // One call takes this long. It is 0 if the plan was not timed.

  // It may be captured.
  Status Queue(Context& context, const ConvolutionOperands& operands, Scratch scratch) const;
};

// Times the candidates, of which those that refuse or do not fit the scratch memory drop out. Returns nothing
// if all do. It overwrites the pass's outputs, and throws an Error if the device faults.
std::optional<ConvolutionPlan> FindFastestPlan(Context& context, const ConvolutionProblem& problem,
                                               const std::shared_ptr<CudnnGraph>& graph,
                                               std::span<const Engine> candidates,
                                               const ConvolutionOperands& operands, Scratch scratch);

}  // namespace mlcomply::runners::cuda
