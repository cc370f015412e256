// A stand-in for the CUDA runtime, cuDNN, cuBLAS and NCCL, under which the real host code, cuDNN's real
// frontend and the real kernels run on the CPU. It follows NVIDIA's documentation, and so shows nothing about
// their libraries themselves, nor about speed or races between threads of a kernel.
//
// Work stays queued until somebody waits for it. Device memory starts as NaN, ends at a guard page,
// and faults when the host touches it. Waiting and allocating fail during a capture.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <vector>

namespace mlcomply::testing::simulator {

struct Counts {
  size_t waits;
  size_t allocations;
  size_t launches;  // Of single pieces of work, copies included.
  size_t graph_launches;
  size_t engine_runs;  // Of cuDNN.
  // For each launch of a graph, how many had been captured before that one.
  std::vector<size_t> launched_graphs;
  size_t captures;
  int communicators;  // NCCL has this many that are not yet aborted.
};

Counts& counts();

// The GPUs share their memory, but a stream takes work only while its own GPU is current.
struct Devices {
  int count = 1;
  bool run_our_kernels = true;  // Otherwise they are of an architecture for which no code was built.
  std::set<int> selected{};     // By cudaSetDevice, which creates a context.
};

Devices& devices();

// Allocations of device memory fail beyond this total.
size_t& memory_limit();

// It is 90 for the compute capability 9.0.
int& compute_capability();

// Events tell a time that only the work's stated duration moves on.
cudaError_t Enqueue(cudaStream_t stream, std::function<void()> work, int microseconds = 1);

enum class FusedEngines : uint8_t { kFast, kSlow, kNone };

FusedEngines& fused_engines();

// Faults for tests to plant, to show that they would be noticed.
struct LibraryFaults {
  bool hides_numerical_notes;  // So an engine that rounds more than it may is chosen.
  bool ignores_math_mode;      // cuBLAS sums in the output's type.
  bool rounds_to_tf32;         // cuBLAS does, whatever the compute type is.
  bool drops_a_product;        // From a convolution's or a matrix product's sums.
  bool lacks_tensor_cores;     // cuDNN offers no engine that has them.
  bool rank_never_joins;       // NCCL's start does not end.
  bool rank_never_connects;    // NCCL's first exchange does not end.
};

LibraryFaults& library_faults();

// If set, it changes the arguments of each launch of that kernel.
template <class Kernel>
inline std::function<void(Kernel&)> kernel_fault;

}  // namespace mlcomply::testing::simulator
