#pragma once

#include <cstdint>
#include <memory>

#include "models/graph.h"
#include "runners/bench/convolution_job.h"
#include "runners/executor/backend.h"

namespace mlcomply::runners {

// Trains with oneDNN on all cores; OMP_NUM_THREADS limits them. `channel_block` is 8 or 16, or 0
// for the width of the processor's vectors. Throws an Error for a graph that it cannot run.
std::unique_ptr<Backend> MakeCpuBackend(const models::Graph& graph, int64_t batch_size,
                                        int64_t channel_block = 0);

// Makes the same back end without Winograd's convolutions, which round more.
std::unique_ptr<Backend> MakeReferenceBackend(const models::Graph& graph, int64_t batch_size);

// It applies to the back ends made afterwards on this thread, unless OMP_NUM_THREADS is set.
void LimitCpuThreads(int count);

// The configuration must be in floats. oneDNN chooses the algorithm.
std::unique_ptr<ConvolutionJob> MakeOneDnnJob(const ConvolutionConfig& config, const ConvolutionData& data);

}  // namespace mlcomply::runners
