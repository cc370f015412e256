// Every other rank has only zeros.
#if __has_include(<nccl.h>)
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <nccl.h>

#include <utility>

#include "tests/gpu/simulator/simulator.h"

struct ncclComm {
  float ranks;
  bool blocking;
  // A call on a communicator that does not block leaves this to NCCL's thread.
  std::function<ncclResult_t()> unfinished{};
  bool stalled = false;
};

namespace {

using mlcomply::testing::simulator::counts;
using mlcomply::testing::simulator::library_faults;

// Where a real blocking call would wait for ever, this one fails.
ncclResult_t Begin(ncclComm_t communicator, bool stalls, const std::function<ncclResult_t()>& work) {
  if (communicator->blocking) return stalls ? ncclInternalError : work();
  if (communicator->unfinished) return ncclInvalidUsage;
  communicator->unfinished = work;
  communicator->stalled = stalls;
  return ncclInProgress;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the declarations are NVIDIA's.

const char* ncclGetErrorString(ncclResult_t /*result*/) { return "refused by the simulator"; }
ncclResult_t ncclGetUniqueId(ncclUniqueId* /*id*/) { return ncclSuccess; }

ncclResult_t ncclCommInitRankConfig(ncclComm_t* communicator, int ranks, ncclUniqueId /*id*/, int /*rank*/,
                                    ncclConfig_t* config) {
  *communicator = new ncclComm{static_cast<float>(ranks), config->blocking != 0};
  ++counts().communicators;
  return Begin(*communicator, library_faults().rank_never_joins, [] { return ncclSuccess; });
}

ncclResult_t ncclCommAbort(ncclComm_t communicator) {
  delete communicator;
  --counts().communicators;
  return ncclSuccess;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t communicator, ncclResult_t* error) {
  *error = communicator->stalled ? ncclInProgress : ncclSuccess;
  if (communicator->unfinished && !communicator->stalled)
    *error = std::exchange(communicator->unfinished, {})();
  return ncclSuccess;
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t operation, ncclComm_t communicator, cudaStream_t stream) {
  if (operation != ncclAvg || from != to) return ncclInvalidArgument;
  const auto divide = [=, ranks = communicator->ranks]<class T>(T* values) {
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(static_cast<float>(values[i]) / ranks);
  };
  const auto work = [=] {
    if (type == ncclBfloat16) return divide(static_cast<__nv_bfloat16*>(to));
    type == ncclHalf ? divide(static_cast<__half*>(to)) : divide(static_cast<float*>(to));
  };
  return Begin(communicator, library_faults().rank_never_connects, [=] {
    return mlcomply::testing::simulator::Enqueue(stream, work) == cudaSuccess ? ncclSuccess
                                                                              : ncclInvalidArgument;
  });
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#endif
