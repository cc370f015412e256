// The one door to cuDNN's graph API and its C++ frontend.
#pragma once

#include <cudnn.h>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "runners/backends/cuda/convolution_problem.h"

namespace mlcomply::runners::cuda {

// A way to compute a graph, with cuDNN's notes on it.
struct Engine {
  size_t index;      // It counts among the engines of its graph.
  std::string name;  // It holds the number and the knobs, as in "eng34_k2=1".
  bool tensor_cores;
  bool down_converts_inputs;
  bool reduced_precision_sums;
  bool nondeterministic;
  bool fft;
  bool winograd;
  bool compiled_at_run_time;
};

// For a backward pass, y stands for its gradient, and so does the tensor that the pass writes.
struct ConvolutionOperands {
  void* x;
  void* w;
  void* y;
  // It has the type of y: for a float bias, the 16-bit types have no precompiled engine.
  void* bias = nullptr;
  // With Fusion::kStatistics, it gets each channel's sum, and then each one's sum of squares. Zero them
  // first, since an engine may add to them.
  float* moments = nullptr;
};

// A GPU as DescribeForCudnn has saved it. cuDNN can plan for one, but cannot execute.
struct DescribedGpu {
  std::string json;
  int sm_version;  // It is 90 for an H100.
};

// Returns the JSON of the handle's GPU. Throws an Error.
std::string DescribeForCudnn(cudnnHandle_t handle);

class CudnnGraph {
 public:
  // These ask cuDNN's heuristics for engines. A problem that has none is no error.
  CudnnGraph(cudnnHandle_t handle, const ConvolutionProblem& problem);
  CudnnGraph(const DescribedGpu& gpu, const ConvolutionProblem& problem);
  CudnnGraph(const CudnnGraph&) = delete;
  CudnnGraph& operator=(const CudnnGraph&) = delete;
  ~CudnnGraph();

  // The likeliest to be fast come first.
  const std::vector<Engine>& engines() const;

  // Finalizes the engine's plan and returns the bytes of its workspace. Returns nothing if the engine
  // refuses, or needs more than `workspace_limit`.
  std::optional<size_t> BuildPlan(const Engine& engine, size_t workspace_limit);

  // Returns cuDNN's words for the latest refusal.
  const std::string& refusal() const;

  // Queues a built plan on the handle's stream. It may be captured.
  Status Execute(const Engine& engine, const ConvolutionOperands& operands, void* workspace) const;

 private:
  class Frontend;

  std::unique_ptr<Frontend> frontend_;
};

}  // namespace mlcomply::runners::cuda
