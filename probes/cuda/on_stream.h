// Gives summaries and dumps a tensor in a GPU's memory. Depend on //logger/cuda.
#pragma once

#include <cuda_runtime_api.h>

#include "probes/tensor/tensor_view.h"

namespace mlcomply {
namespace internal {
TensorView LinkToCurrentDevice(TensorView tensor, cudaStream_t stream);
}  // namespace internal

// Returns the tensor as it is at this point of `stream`, which must belong to the current device. Its memory
// must stay allocated until the stream has passed that point. Throws an Error if CUDA does not work.
inline TensorView OnStream(TensorView tensor, cudaStream_t stream) {
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
  if (stream == nullptr) stream = cudaStreamPerThread;
#endif
  return internal::LinkToCurrentDevice(std::move(tensor), stream);
}

}  // namespace mlcomply
