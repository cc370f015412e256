#include "runners/backends/cuda/context.h"

#include <cstring>

namespace mlcomply::runners::cuda {
namespace {

constexpr const char* kOutOfMemory =
    "the GPU is out of memory; choose a smaller --batch_size, or end its other programs";

// NVIDIA's advice for Hopper. With a workspace of ours, cuBLAS allocates nothing inside a graph.
constexpr size_t kCublasWorkspaceBytes = size_t{32} << 20;

void CheckAllocation(cudaError_t status, const char* work) {
  if (status == cudaErrorMemoryAllocation) throw Error(kOutOfMemory);
  CheckCuda(status, work);
}

}  // namespace

void CheckCudnn(cudnnStatus_t status, const char* work) {
  if (status == CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED) throw Error(kOutOfMemory);
  if (status != CUDNN_STATUS_SUCCESS)
    throw Error(std::string("cuDNN failed to ") + work + ": " + cudnnGetErrorString(status));
}

void CheckCublas(cublasStatus_t status, const char* work) {
  if (status == CUBLAS_STATUS_ALLOC_FAILED) throw Error(kOutOfMemory);
  if (status != CUBLAS_STATUS_SUCCESS)
    throw Error(std::string("cuBLAS failed to ") + work + ": " + cublasGetStatusString(status));
}

size_t FreeDeviceBytes() {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  CheckCuda(cudaMemGetInfo(&free_bytes, &total_bytes), "tell its free memory");
  return free_bytes;
}

OwnedMemory AllocateOnDevice(size_t bytes) {
  void* memory = nullptr;
  CheckAllocation(cudaMalloc(&memory, bytes), "allocate memory");
  return OwnedMemory(memory);
}

Context::Context() {
  cudaStream_t fresh_stream = nullptr;
  CheckAllocation(cudaStreamCreateWithFlags(&fresh_stream, cudaStreamNonBlocking), "create a stream");
  stream_.reset(fresh_stream);
  cudnnHandle_t fresh_cudnn = nullptr;
  CheckCudnn(cudnnCreate(&fresh_cudnn), "start");
  cudnn_.reset(fresh_cudnn);
  CheckCudnn(cudnnSetStream(cudnn(), stream()), "take a stream");
  cublasHandle_t fresh_cublas = nullptr;
  CheckCublas(cublasCreate(&fresh_cublas), "start");
  cublas_.reset(fresh_cublas);
  // Otherwise cuBLAS may add the parts of a split sum in the output's type, whatever the compute type is.
  CheckCublas(cublasSetMathMode(cublas(), CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
              "keep sums in float");
  // The order matters: setting the stream resets the workspace.
  CheckCublas(cublasSetStream(cublas(), stream()), "take a stream");
  CheckCublas(cublasSetWorkspace(cublas(), AllocateBytes(kCublasWorkspaceBytes), kCublasWorkspaceBytes),
              "take a workspace");
}

// Queued work may still use the memory.
Context::~Context() { cudaStreamSynchronize(stream()); }

void* Context::AllocateBytes(size_t bytes) {
  if (bytes == 0) return nullptr;
  void* memory = device_memory_.emplace_back(AllocateOnDevice(bytes)).get();
  QueueClear(memory, bytes);
  return memory;
}

// Every 64-bit Linux system has unified addressing, under which the host's address is the device's.
void* Context::AllocateMapped(size_t bytes) {
  void* memory = nullptr;
  CheckCuda(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped), "allocate pinned memory");
  host_memory_.emplace_back(memory);
  return std::memset(memory, 0, bytes);
}

void Context::QueueClear(void* memory, size_t bytes) {
  CheckCuda(cudaMemsetAsync(memory, 0, bytes, stream()), "clear memory");
}

void Context::QueueUpload(void* to, const void* from, size_t bytes) {
  CheckCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream()), "copy to the GPU");
}

void Context::Wait() { CheckCuda(cudaStreamSynchronize(stream()), "finish its work"); }

void Context::Upload(void* to, const void* from, size_t bytes) {
  QueueUpload(to, from, bytes);
  Wait();
}

void Context::Download(void* to, const void* from, size_t bytes) {
  CheckCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream()), "copy from the GPU");
  Wait();
}

double Context::Seconds(const std::function<void()>& work) {
  CheckCuda(cudaEventRecord(start_.get(), stream()), "record an event");
  work();
  CheckCuda(cudaEventRecord(stop_.get(), stream()), "record an event");
  Wait();
  return SecondsBetween(start_, stop_);
}

double Context::SecondsPerCall(const std::function<void()>& work) {
  constexpr int kCalls = 4;
  return Seconds([&] {
           for (int call = 0; call < kCalls; ++call) work();
         }) /
         kCalls;
}

CapturedGraph::CapturedGraph(cudaStream_t stream, const std::function<void()>& work) : stream_(stream) {
  CheckCuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal), "begin a capture");
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  cudaGraph_t graph = nullptr;
  const cudaError_t ended = cudaStreamEndCapture(stream, &graph);
  const Owned<cudaGraph_t, cudaGraphDestroy> owner(graph);
  if (failure) std::rethrow_exception(failure);
  CheckCuda(ended, "end a capture");
  cudaGraphExec_t executable = nullptr;
  CheckAllocation(cudaGraphInstantiate(&executable, graph, 0), "instantiate a graph");
  executable_.reset(executable);
}

}  // namespace mlcomply::runners::cuda
