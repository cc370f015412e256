// A stand-in for the CUDA runtime, cuDNN and cuBLAS, under which the real host code and the real
// kernels run on the CPU. It follows NVIDIA's documentation, and so shows nothing about their
// libraries themselves, nor about speed or races between threads of a kernel.
//
// Work stays queued until somebody waits for it. Device memory starts as NaN, ends at a guard page,
// and faults when the host touches it. Waiting and allocating fail during a capture.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>

namespace mlcomply::testing::simulator {

struct Counts {
  size_t waits;
  size_t allocations;
  size_t launches;  // Of single pieces of work, copies included.
  size_t graph_launches;
};

Counts& counts();

// Allocations of device memory fail beyond this total.
size_t& memory_limit();

cudaError_t Enqueue(cudaStream_t stream, std::function<void()> work);

}  // namespace mlcomply::testing::simulator
