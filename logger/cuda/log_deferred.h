// Logs values that lie in a GPU's memory, without making the host wait. Depend on //logger/cuda.
#pragma once

#include <cuda_runtime_api.h>

#include "logger/cuda/scalar_type.h"
#include "logger/log.h"

struct __half;
struct __nv_bfloat16;

namespace mlcomply {
namespace internal {

template <class T>
concept HalfWidth = std::same_as<T, __half> || std::same_as<T, __nv_bfloat16>;

template <class T>
consteval DeviceScalarType DeviceScalarTypeOf() {
  using Family = DeviceScalarType::Family;
  if constexpr (HalfWidth<T>) {
    return {std::same_as<T, __half> ? Family::kReal : Family::kBfloat16, 2};
  } else {
    static_assert(sizeof(T) <= 8, "a GPU has no such type");
    if (std::floating_point<T>) return {Family::kReal, sizeof(T)};
    return {std::is_signed_v<T> ? Family::kSigned : Family::kUnsigned, sizeof(T)};
  }
}

struct DeferredCall {
  const TagInfo* tag;
  const void* source;
  DeviceScalarType type;
  cudaStream_t stream;
  int64_t every_n;
  const int64_t* step;
  CallSite site;
  int64_t known_step = -1;  // A caller whose step is on the host sets it.
};

Status LogDeviceValue(const DeferredCall& call) noexcept;

}  // namespace internal

// Sets up the current logger's ring on the current device: it allocates, loads the kernel and reads
// the device's clock. Call it once after the guard, before any capture; otherwise the first
// LogDeferred does it, and that one call may wait. Does nothing under the null logger.
Status PrepareDeferred() noexcept;

// Queues a one-thread kernel on `stream`, which must belong to the current device. The kernel logs
// `*value` as it is at that point of the stream, in every step that is a multiple of `every_n`. The
// step is `*step`, in device memory; without it, how often this call has run on the device.
//
// It does not synchronise, allocate or call back to the host, and may be captured in a graph. Under
// the null logger it launches nothing, so a graph captured then never logs. A graph that outlives the
// guard is harmless. tag::kRunStop and the end of the guard wait for the device.
template <class T, class Source>
requires((Number<Source> && Fits<ValueTypeOf<T>(), Source>) ||
         (internal::HalfWidth<Source> && Fits<ValueTypeOf<T>(), float>)) Status
    LogDeferred(const Tag<T>& tag, const Source* value, cudaStream_t stream, int64_t every_n = 1,
                const int64_t* step = nullptr, CallSite site = CallSite::Here()) {
  if (!LoggingEnabled()) [[likely]]
    return {};
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
  if (stream == nullptr)
    stream = cudaStreamPerThread;  // This is what 0 means to the caller, but not to the library.
#endif
  return internal::LogDeviceValue(
      {&tag, value, internal::DeviceScalarTypeOf<Source>(), stream, every_n, step, site});
}

}  // namespace mlcomply
