// Which of cuDNN's engines may compute a problem. None of this needs a device.
#pragma once

#include <vector>

#include "runners/backends/cuda/cudnn_graph.h"
#include "runners/bench/convolution_job.h"

namespace mlcomply::runners::cuda {

// The most that a network's convolutions may take, however much memory is free.
inline constexpr size_t kLargestWorkspace = size_t{2} << 30;

// Returns the engines that keep the precision's promises, in cuDNN's order: sums are in float, and in fp32 no
// operand is rounded. FFT and Winograd are left out too, as their transforms cost digits.
std::vector<Engine> EnginesForTraining(const CudnnGraph& graph, Precision precision);

// Whether a 16-bit problem must do without tensor cores, which makes it several times slower.
bool LacksTensorCores(const CudnnGraph& graph, Precision precision);

ConvolutionProblem ProblemOf(const ConvolutionConfig& config);

// The graph API has no algorithm numbers, so `algo` stands for the engines of its kind: FFT, Winograd, or
// neither, and deterministic where that algorithm is. With `auto_algorithm` every kind is taken. Throws an
// Error for a number that is no algorithm.
std::vector<Engine> EnginesForBenchmark(const CudnnGraph& graph, const ConvolutionConfig& config);

}  // namespace mlcomply::runners::cuda
