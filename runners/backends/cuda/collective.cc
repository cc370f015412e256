// The one door to NCCL.
#include "runners/backends/cuda/collective.h"

#include <nccl.h>

#include <chrono>
#include <thread>
#include <utility>

#include "base/status.h"

namespace mlcomply::runners::cuda {
namespace {

void CheckNccl(ncclResult_t result, const char* work) {
  if (result == ncclSuccess) return;
  throw Error(std::string("NCCL failed to ") + work + ": " + ncclGetErrorString(result) +
              "; each rank needs a GPU of its own, and NCCL_DEBUG=WARN says more");
}

// A thread of NCCL's completes each call, and the first exchange connects the ranks there. Until then, the
// work is not on its stream, and the communicator takes no other call.
void Await(ncclResult_t result, ncclComm_t communicator, const Ranks& ranks, const char* work) {
  const auto start = std::chrono::steady_clock::now();
  while (result == ncclInProgress) {
    ranks.ThrowIfTimedOut(start);
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    CheckNccl(ncclCommGetAsyncError(communicator, &result), work);
  }
  CheckNccl(result, work);
}

ncclDataType_t NcclTypeOf(cudaDataType type) {
  if (type == CUDA_R_16F) return ncclHalf;
  return type == CUDA_R_16BF ? ncclBfloat16 : ncclFloat;
}

}  // namespace

// The calls of a blocking communicator would wait for a dead rank for ever.
Collective::Collective(Ranks& ranks) : ranks_(ranks) {
  ncclUniqueId id{};
  if (ranks.rank() == 0) CheckNccl(ncclGetUniqueId(&id), "start");
  ranks.Broadcast(std::as_writable_bytes(std::span(&id, 1)));
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
  ncclComm_t communicator = nullptr;
  const ncclResult_t begun = ncclCommInitRankConfig(&communicator, ranks.size(), id, ranks.rank(), &config);
  communicator_ = communicator;
  try {
    Await(begun, communicator, ranks, "join the ranks");
  } catch (const Error&) {
    Abort();
    throw;
  }
}

void Collective::Abort() {
  if (communicator_ != nullptr) ncclCommAbort(static_cast<ncclComm_t>(std::exchange(communicator_, nullptr)));
}

void Collective::QueueMean(void* values, size_t count, cudaDataType type, cudaStream_t stream) const {
  if (count == 0) return;
  auto* const communicator = static_cast<ncclComm_t>(communicator_);
  Await(ncclAllReduce(values, values, count, NcclTypeOf(type), ncclAvg, communicator, stream), communicator,
        ranks_, "exchange gradients");
}

void Collective::Check() const {
  ncclResult_t result = ncclSuccess;
  CheckNccl(ncclCommGetAsyncError(static_cast<ncclComm_t>(communicator_), &result), "report");
  CheckNccl(result, "reach another rank");
}

}  // namespace mlcomply::runners::cuda
