// The GPU, for code that includes no CUDA header. A build without CUDA has these functions too.
#pragma once

#include <memory>
#include <string>

#include "runners/bench/convolution_job.h"
#include "runners/executor/backend.h"
#include "runners/executor/precision.h"

namespace mlcomply::runners {

// Makes the GPU of that number current, modulo the number that the process sees. Does nothing without any.
void ChooseGpu(int number);

// Says why the current GPU cannot compute in that precision, with the cure. It is empty if it can.
std::string WhyNoGpu(Precision precision = Precision::kFp32);

// The outcome of timing cuDNN's engines on one convolution pass.
struct EngineChoice {
  std::string engine;          // It is "unfused" for a fused pass that lost or has no engine.
  double seconds;              // The fastest engine took this long. It is 0 if there is none.
  double unfused_seconds = 0;  // The form that a fused pass would replace took this long.
};

// Whether cuDNN computes a bias, a ReLU or a batch norm's statistics together with a convolution.
enum class FusionPolicy : uint8_t { kWhereFaster, kWherePossible, kNever };

struct CudaOptions {
  Precision precision = Precision::kFp32;
  std::string engine_cache{};  // This folder keeps the choices for later runs.
  FusionPolicy fusion = FusionPolicy::kWhereFaster;
  std::function<void(const std::string& pass, const EngineChoice&)> on_engine_choice{};
  // It is called once for each 16-bit pass for which cuDNN has no engine with tensor cores.
  std::function<void(const std::string& pass)> on_no_tensor_cores{};
};

// It times cuDNN's engines, unless the cache has the choices. Throws an Error.
std::unique_ptr<Backend> MakeCudaBackend(const models::Graph& graph, int64_t batch_size,
                                         const CudaOptions& options = {});

// Throws an Error if cuDNN refuses the configuration.
std::unique_ptr<ConvolutionJob> MakeCudnnJob(const ConvolutionConfig& config, const ConvolutionData& data);

std::string GpuName();

}  // namespace mlcomply::runners
