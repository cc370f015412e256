// The GPU, for code that includes no CUDA header. A build without CUDA has these functions too.
#pragma once

#include <memory>
#include <string>

#include "runners/backend.h"
#include "runners/bench/convolution_job.h"

namespace mlcomply::runners {

// Makes the GPU of that number current, counting round those that the process sees. Does nothing without any.
void ChooseGpu(int number);

// Why the current GPU cannot be used, with the cure; empty if it can.
std::string WhyNoGpu();

// With `use_fp16` the network computes in halves on tensor cores, with float master weights and a
// dynamic loss scale. It times cuDNN's algorithms, which takes some seconds. Throws an Error.
std::unique_ptr<Backend> MakeCudaBackend(const models::Graph& graph, int64_t batch_size, bool use_fp16);

// Throws an Error if cuDNN refuses the configuration.
std::unique_ptr<ConvolutionJob> MakeCudnnJob(const ConvolutionConfig& config, const ConvolutionData& data);

std::string GpuName();

}  // namespace mlcomply::runners
