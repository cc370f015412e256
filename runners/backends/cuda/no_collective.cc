// What a build without NCCL links in its place.
#include "base/status.h"
#include "runners/backends/cuda/collective.h"

namespace mlcomply::runners::cuda {

Collective::Collective(Ranks& ranks) : ranks_(ranks) {
  throw Error("this program was built without NCCL; install it beside the CUDA toolkit, and build again");
}
void Collective::Abort() {}
void Collective::QueueMean(void* /*values*/, size_t /*count*/, cudaDataType /*type*/,
                           cudaStream_t /*stream*/) const {}
void Collective::Check() const {}

}  // namespace mlcomply::runners::cuda
