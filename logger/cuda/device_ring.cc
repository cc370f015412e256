#include "logger/cuda/device_ring.h"

#include <sys/mman.h>

#include <cstring>
#include <limits>
#include <memory>

#include "logger/cuda/device_calls.h"
#include "logger/cuda/kernels.h"
#include "logger/cuda/launch.h"
#include "logger/tags/registry.h"

namespace mlcomply::internal {
namespace {

int64_t SteadyNs() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

// The start of the pinned block; the slots follow.
struct SharedHeader {
  RingCounters counters;
  uint64_t clock_word;
};

RingView ViewOf(void* block, size_t slot_count) {
  auto* header = static_cast<SharedHeader*>(block);
  return {reinterpret_cast<RingSlot*>(header + 1), slot_count, &header->counters};
}

// A kernel that reads ordinary host memory would end the host's whole CUDA context.
void RequireDeviceMemory(const void* pointer, const std::string& name) {
  const RelaxedCapture relaxed;
  cudaPointerAttributes attributes{};
  CheckCuda(cudaPointerGetAttributes(&attributes, pointer), "describe a pointer");
  if (attributes.type == cudaMemoryTypeUnregistered)
    throw Error(name + " is in ordinary host memory; use Log for that");
}

Scalar::Type LoggedType(DeviceScalarType type) {
  if (type.family == DeviceScalarType::Family::kSigned) return Scalar::Type::kSigned;
  if (type.family == DeviceScalarType::Family::kUnsigned) return Scalar::Type::kUnsigned;
  return type.bytes == 8 ? Scalar::Type::kDouble : Scalar::Type::kFloat;
}

}  // namespace

DeviceRing::DeviceRing(int device, size_t slot_count) : device_(device) {
  const RelaxedCapture relaxed;
  const size_t bytes = sizeof(SharedHeader) + slot_count * sizeof(RingSlot);
  CheckCuda(cudaMalloc(reinterpret_cast<void**>(&memory_), sizeof(DeviceMemory)),
            "allocate the ring's cursor");
  // The pages are our own, since the writer reads them even after cudaDeviceReset has freed all of CUDA's.
  // They are shared, since after a fork the writer's next store to a private page could move it away from the
  // GPU.
  void* on_host = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (on_host == MAP_FAILED) throw Error("there is no memory for the log's ring; lower ring_slots");
  CheckCuda(cudaHostRegister(on_host, bytes, cudaHostRegisterMapped), "pin the log's ring");
  void* on_device = nullptr;
  CheckCuda(cudaHostGetDevicePointer(&on_device, on_host, 0), "map the log's ring");
  host_view_ = ViewOf(on_host, slot_count);
  device_view_ = ViewOf(on_device, slot_count);

  cudaStream_t stream = nullptr;
  CheckCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  const std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> owner(stream, cudaStreamDestroy);
  // Loading a kernel can wait for the whole device, so it is run once now, on an odd step that it skips.
  CheckCuda(cudaMemsetAsync(memory_, 1, sizeof(DeviceMemory), stream), "fill the ring's cursor");
  const RecordValue never{device_view_, &memory_->cursor,          nullptr, {}, 0, 0,
                          nullptr,      memory_->site_runs.data(), 2};
  CheckCuda(LaunchKernel(stream, 1, never), "launch the log's kernel");
  CheckCuda(cudaMemsetAsync(memory_, 0, sizeof(DeviceMemory), stream), "clear the ring's cursor");
  Calibrate(stream, &static_cast<SharedHeader*>(on_host)->clock_word,
            &static_cast<SharedHeader*>(on_device)->clock_word);
}

void DeviceRing::Calibrate(cudaStream_t stream, uint64_t* host_word, uint64_t* device_word) {
  int64_t shortest = std::numeric_limits<int64_t>::max();
  for (int attempt = 0; attempt < 5; ++attempt) {
    const int64_t before = SteadyNs();
    CheckCuda(LaunchKernel(stream, 1, ReadClock{device_word}), "launch the clock's kernel");
    CheckCuda(cudaStreamSynchronize(stream), "read the device's clock");
    drained_at_ns_ = SteadyNs();
    if (drained_at_ns_ - before < shortest) {
      shortest = drained_at_ns_ - before;
      clock_offset_ns_ = static_cast<int64_t>(LoadAcquire(*host_word)) - (before + shortest / 2);
    }
  }
}

uint32_t DeviceRing::FindSite(const DeferredCall& call) {
  const TagInfo* tag = &Lasting(*call.tag);
  const std::scoped_lock lock(sites_mutex_);
  const auto first = static_cast<uint32_t>(call.site.line * 31 + reinterpret_cast<uintptr_t>(tag) / 8);
  for (uint32_t tried = 0; tried < kMaxSites; ++tried) {
    const uint32_t index = (first + tried) % kMaxSites;
    DeferredSite& site = sites_[index];
    if (site.tag == nullptr) {
      RequireDeviceMemory(call.source, "its pointer");
      if (call.step != nullptr) RequireDeviceMemory(call.step, "its step");
      site = {tag, call.site};
    }
    if (site.tag == tag && site.place.line == call.site.line &&
        std::strcmp(site.place.file, call.site.file) == 0)
      return index;
  }
  throw Error("there are more than 4096 places that call LogDeferred");
}

DeferredSite DeviceRing::site(uint32_t index) const {
  const std::scoped_lock lock(sites_mutex_);
  return sites_.at(index);
}

void DeviceRing::Launch(const DeferredCall& call) {
  const uint32_t site = FindSite(call);
  const RecordValue kernel{device_view_,
                           &memory_->cursor,
                           call.source,
                           call.type,
                           static_cast<uint32_t>(LoggedType(call.type)),
                           site,
                           call.step,
                           memory_->site_runs.data() + site,
                           call.every_n,
                           call.known_step};
  CheckCuda(LaunchKernel(call.stream, 1, kernel), "launch the log's kernel");
}

// The two clocks drift apart over hours. But a record was made after the previous drain and before
// this one, so the offset is corrected whenever a time falls outside of that span.
void DeviceRing::ConvertTimes(std::vector<RingRecord>& records, TickClock& clock) {
  constexpr int64_t kPublishingNs = 20'000'000;  // A kernel may be suspended between its clock and its store.
  const int64_t now = SteadyNs();
  const int64_t earliest = std::exchange(drained_at_ns_, now) - kPublishingNs;
  if (!records.empty()) clock.Synchronize();
  for (RingRecord& record : records) {
    const int64_t claimed = static_cast<int64_t>(record.time) - clock_offset_ns_;
    const int64_t time = std::clamp(claimed, earliest, now);
    clock_offset_ns_ += claimed - time;
    record.time = clock.TicksAt(time);
  }
}

// It waits for the whole device, since a graph may be replayed on any stream.
Status DeviceRing::WaitForPending(std::chrono::milliseconds limit) {
  try {
    WaitForDevice(device_, limit, "finish its work");
  } catch (const std::exception& error) {
    return Status::Failure(std::string("deferred values may be lost: ") + error.what());
  }
  return {};
}

}  // namespace mlcomply::internal
