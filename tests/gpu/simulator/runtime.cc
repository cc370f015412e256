#include <cuda.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/gpu/simulator/simulator.h"

using Work = std::function<void()>;

struct CUgraph_st {
  std::vector<Work> nodes;
};
struct CUgraphExec_st : CUgraph_st {
  size_t number;
};
struct CUevent_st {
  // An event may be destroyed before the stream has passed it.
  std::shared_ptr<int64_t> microseconds = std::make_shared<int64_t>();
  cudaStream_t stream = nullptr;
};
struct CUctx_st {
  int device;
};
struct CUstream_st {
  int device = 0;
  std::deque<Work> queue;
  std::unique_ptr<CUgraph_st> capture;
  cudaStream_t leader = nullptr;
};

namespace {

constexpr size_t kPage = 4096;
// Workspaces are larger than this and hardly used. Touching all their pages would take most of a test's time.
constexpr size_t kLarge = size_t{4} << 20;

struct Mapping {
  char* start;
  size_t bytes;  // Without the guard page.
};

std::map<void*, Mapping> mappings;
size_t mapped_bytes = 0;
int64_t clock_microseconds = 0;
std::set<cudaStream_t> streams;
cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
std::map<int, CUctx_st> contexts;
thread_local CUcontext current_context = nullptr;

int CurrentDevice() { return current_context != nullptr ? current_context->device : 0; }

CUresult GetContext(CUcontext* context) {
  *context = current_context;
  return CUDA_SUCCESS;
}

CUresult SetContext(CUcontext context) {
  current_context = context;
  return CUDA_SUCCESS;
}

bool IsForbiddenByCapture() {
  for (cudaStream_t stream : streams) {
    if (stream->capture && capture_mode != cudaStreamCaptureModeRelaxed) return true;
  }
  return false;
}

void Execute(cudaStream_t stream, size_t most) {
  if (stream->queue.empty()) return;
  for (const auto& [address, mapping] : mappings)
    mprotect(mapping.start, mapping.bytes, PROT_READ | PROT_WRITE);
  for (; most > 0 && !stream->queue.empty(); --most, stream->queue.pop_front()) stream->queue.front()();
  for (const auto& [address, mapping] : mappings) mprotect(mapping.start, mapping.bytes, PROT_NONE);
}

template <class T>
cudaError_t Give(T* place, T value) {
  *place = value;
  return cudaSuccess;
}

template <class T>
cudaError_t Delete(T* object) {
  delete object;
  return cudaSuccess;
}

}  // namespace

namespace mlcomply::testing::simulator {

Counts& counts() {
  static Counts all{};
  return all;
}

size_t& memory_limit() {
  static size_t limit = size_t{1} << 30;
  return limit;
}

Devices& devices() {
  static Devices all;
  return all;
}

int& compute_capability() {
  static int capability = 90;
  return capability;
}

FusedEngines& fused_engines() {
  static FusedEngines engines = FusedEngines::kFast;
  return engines;
}

LibraryFaults& library_faults() {
  static LibraryFaults faults{};
  return faults;
}

cudaError_t Enqueue(cudaStream_t stream, std::function<void()> work, int microseconds) {
  if (!streams.contains(stream) || stream->device != CurrentDevice()) return cudaErrorInvalidResourceHandle;
  ++counts().launches;
  Work timed = [work = std::move(work), microseconds] {
    work();
    clock_microseconds += microseconds;
  };
  stream->capture ? stream->capture->nodes.push_back(std::move(timed))
                  : stream->queue.push_back(std::move(timed));
  return cudaSuccess;
}

}  // namespace mlcomply::testing::simulator

using namespace mlcomply::testing::simulator;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the declarations are NVIDIA's.

const char* cudaGetErrorString(cudaError_t /*error*/) { return "refused by the simulator"; }
const char* cudaGetErrorName(cudaError_t /*error*/) { return "simulated"; }
cudaError_t cudaDriverGetVersion(int* version) { return Give(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return Give(count, devices().count); }
cudaError_t cudaGetDevice(int* device) { return Give(device, CurrentDevice()); }

cudaError_t cudaSetDevice(int device) {
  if (device < 0 || device >= devices().count) return cudaErrorInvalidDevice;
  devices().selected.insert(device);
  return Give(&current_context, &contexts.try_emplace(device, CUctx_st{device}).first->second);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  std::strcpy(properties->name, "Simulator");
  properties->minor = compute_capability() % 10;
  return Give(&properties->major, compute_capability() / 10);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  return Give(value, attribute == cudaDevAttrComputeCapabilityMajor ? 9 : 0);
}

// cuDNN's frontend does without the driver's other functions.
cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function, unsigned /*version*/,
                                             unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult* result) {
  const std::string_view name = symbol;
  if (name != "cuCtxGetCurrent" && name != "cuCtxSetCurrent")
    return Give(result, cudaDriverEntryPointSymbolNotFound);
  *function =
      name == "cuCtxGetCurrent" ? reinterpret_cast<void*>(GetContext) : reinterpret_cast<void*>(SetContext);
  return Give(result, cudaDriverEntryPointSuccess);
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
  *total_bytes = memory_limit();
  return Give(free_bytes, memory_limit() - mapped_bytes);
}

cudaError_t cudaMalloc(void** address, size_t bytes) {
  if (IsForbiddenByCapture()) return cudaErrorStreamCaptureUnsupported;
  const size_t aligned = (bytes + 255) / 256 * 256;
  const size_t pages = (aligned + kPage - 1) / kPage * kPage;
  if (mapped_bytes + pages > memory_limit()) return cudaErrorMemoryAllocation;
  ++counts().allocations;
  mapped_bytes += pages;
  auto* start = static_cast<char*>(
      mmap(nullptr, pages + kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  if (pages < kLarge) std::memset(start, 0xFF, pages);
  mprotect(start, pages + kPage, PROT_NONE);
  mappings[*address = start + pages - aligned] = {start, pages};
  return cudaSuccess;
}

cudaError_t cudaFree(void* address) {
  const Mapping mapping = mappings.extract(address).mapped();
  mapped_bytes -= mapping.bytes;
  munmap(mapping.start, mapping.bytes + kPage);
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** address, size_t bytes, unsigned /*flags*/) {
  if (IsForbiddenByCapture()) return cudaErrorStreamCaptureUnsupported;
  ++counts().allocations;
  return Give(address, std::memset(std::aligned_alloc(kPage, (bytes / kPage + 1) * kPage), 0xFF, bytes));
}

cudaError_t cudaHostRegister(void* /*address*/, size_t /*bytes*/, unsigned /*flags*/) {
  return IsForbiddenByCapture() ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  attributes->type = cudaMemoryTypeUnregistered;
  for (const auto& [address, mapping] : mappings) {
    if (pointer >= address && pointer < mapping.start + mapping.bytes)
      attributes->type = cudaMemoryTypeDevice;
  }
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* address) {
  std::free(address);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  return Give(on_device, on_host);
}

cudaError_t cudaMemsetAsync(void* address, int value, size_t bytes, cudaStream_t stream) {
  return Enqueue(stream, [=] {
    const auto whole = mappings.find(address);
    if (value == 0 && bytes >= kLarge && whole != mappings.end() && bytes + kPage > whole->second.bytes) {
      madvise(whole->second.start, whole->second.bytes, MADV_DONTNEED);
    } else {
      std::memset(address, value, bytes);
    }
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  return Enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  *stream = *streams.insert(new CUstream_st).first;
  return Give(&(*stream)->device, CurrentDevice());
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  Execute(stream, SIZE_MAX);
  streams.erase(stream);
  return Delete(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (stream->capture || IsForbiddenByCapture()) return cudaErrorStreamCaptureUnsupported;
  ++counts().waits;
  Execute(stream, SIZE_MAX);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  // A thread that the logger has given up on may still be in here.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (IsForbiddenByCapture()) return cudaErrorStreamCaptureUnsupported;
  ++counts().waits;
  for (cudaStream_t stream : streams) Execute(stream, SIZE_MAX);
  return cudaSuccess;
}

// The device moves on a little whenever it is asked.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  if (stream->capture) return cudaErrorStreamCaptureUnsupported;
  Execute(stream, 4);
  return stream->queue.empty() ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) { return Give(event, new CUevent_st); }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return cudaEventCreate(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t event) { return Delete(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  event->stream = stream;
  return Enqueue(
      stream, [time = event->microseconds] { *time = clock_microseconds; }, 0);
}

// Only for a stream that branches off another. Its work runs when that one waits for it, and not before.
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  if (event->stream->leader != stream) return Give(&stream->leader, event->stream);
  for (Work& work : std::exchange(event->stream->queue, {})) Enqueue(stream, std::move(work));
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return Give(milliseconds, static_cast<float>(*stop->microseconds - *start->microseconds) / 1000);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return Give(mode, std::exchange(capture_mode, *mode));
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  stream->capture = std::make_unique<CUgraph_st>();
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return Give(status, stream->capture ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return Give(graph, stream->capture.release());
}
cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return Delete(graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return Delete(executable); }

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return Give(executable, new CUgraphExec_st{*graph, counts().captures++});
}

cudaError_t cudaGraphUpload(cudaGraphExec_t /*executable*/, cudaStream_t stream) {
  return Enqueue(stream, [] {});
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  ++counts().graph_launches;
  counts().launched_graphs.push_back(executable->number);
  stream->queue.emplace_back([nodes = executable->nodes] {
    for (const Work& node : nodes) node();
  });
  return cudaSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
