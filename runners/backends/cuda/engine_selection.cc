#include "runners/backends/cuda/engine_selection.h"

#include <fmt/format.h>

#include <algorithm>

namespace mlcomply::runners::cuda {
namespace {

enum class Method : uint8_t { kDirect, kDeterministicDirect, kFft, kWinograd };

// The indices are the numbers of cudnnConvolutionFwdAlgo_t, BwdDataAlgo_t and BwdFilterAlgo_t.
std::vector<Method> MethodsOf(ConvolutionPass pass) {
  using enum Method;
  if (pass == ConvolutionPass::kForward)
    return {kDirect, kDirect, kDirect, kDirect, kFft, kFft, kWinograd, kWinograd};
  if (pass == ConvolutionPass::kBackwardData)
    return {kDirect, kDeterministicDirect, kFft, kFft, kWinograd, kWinograd};
  return {kDirect, kDeterministicDirect, kFft, kDirect, kWinograd, kWinograd, kFft};
}

bool Uses(const Engine& engine, Method method) {
  if (engine.fft != (method == Method::kFft) || engine.winograd != (method == Method::kWinograd))
    return false;
  return method != Method::kDeterministicDirect || !engine.nondeterministic;
}

}  // namespace

std::vector<Engine> EnginesForTraining(const CudnnGraph& graph, Precision precision) {
  std::vector<Engine> engines = graph.engines();
  // A float compute type alone ensures neither of the first two.
  std::erase_if(engines, [&](const Engine& engine) {
    return engine.reduced_precision_sums || (precision == Precision::kFp32 && engine.tensor_cores) ||
           (precision != Precision::kTf32 && engine.down_converts_inputs) || !Uses(engine, Method::kDirect);
  });
  return engines;
}

bool LacksTensorCores(const CudnnGraph& graph, Precision precision) {
  return (precision == Precision::kFp16 || precision == Precision::kBf16) &&
         std::ranges::none_of(EnginesForTraining(graph, precision), &Engine::tensor_cores);
}

ConvolutionProblem ProblemOf(const ConvolutionConfig& config) {
  return {.shape = config.shape,
          .pass = config.pass,
          .precision = config.half_data ? Precision::kFp16 : Precision::kTf32,
          .channels_last_filter = false,
          .half_sums = config.half_sums};
}

std::vector<Engine> EnginesForBenchmark(const CudnnGraph& graph, const ConvolutionConfig& config) {
  std::vector<Engine> engines = graph.engines();
  if (!config.half_sums)
    std::erase_if(engines, [](const Engine& each) { return each.reduced_precision_sums; });
  if (config.auto_algorithm) return engines;
  const std::vector<Method> methods = MethodsOf(config.pass);
  if (config.algorithm >= std::ssize(methods)) {
    throw Error(fmt::format("cuDNN has no algo {} for this function; choose 0 to {}", config.algorithm,
                            methods.size() - 1));
  }
  std::erase_if(engines, [&](const Engine& engine) { return !Uses(engine, methods[config.algorithm]); });
  if (config.tensor_op) std::ranges::stable_partition(engines, &Engine::tensor_cores);
  return engines;
}

}  // namespace mlcomply::runners::cuda
