#pragma once

#include <cuda_fp16.h>

#include <chrono>
#include <cstring>

#include "logger/cuda/scalar_type.h"
#include "logger/deferred/ring_protocol.h"

namespace mlcomply::internal {

// Returns nanoseconds from an arbitrary start.
MLCOMPLY_HOST_DEVICE inline uint64_t DeviceTime() {
#if defined(__CUDA_ARCH__)
  uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
#else
  return std::chrono::system_clock::now().time_since_epoch().count();
#endif
}

// Returns the scalar as an int64_t, a uint64_t or a double, by its family.
MLCOMPLY_HOST_DEVICE inline uint64_t ReadWidened(const void* source, DeviceScalarType type) {
  using Family = DeviceScalarType::Family;
  uint64_t bits = 0;
  if (type.bytes == 1) bits = *static_cast<const uint8_t*>(source);
  if (type.bytes == 2) bits = *static_cast<const uint16_t*>(source);
  if (type.bytes == 4) bits = *static_cast<const uint32_t*>(source);
  if (type.bytes == 8) return *static_cast<const uint64_t*>(source);
  if (type.family == Family::kUnsigned) return bits;
  const int unused = 64 - 8 * type.bytes;
  if (type.family == Family::kSigned)
    return static_cast<uint64_t>(static_cast<int64_t>(bits << unused) >> unused);
  const auto single_bits = static_cast<uint32_t>(type.family == Family::kBfloat16 ? bits << 16 : bits);
  float single = 0;
  memcpy(&single, &single_bits, sizeof(single));
  const double wide = type.family == Family::kReal && type.bytes == 2
                          ? __half2float(*static_cast<const __half*>(source))
                          : single;
  memcpy(&bits, &wide, sizeof(bits));
  return bits;
}

// Its arguments are frozen in a graph, so the step, the time and the slot all come from the device.
struct RecordValue {
  RingView ring;
  RingCursor* cursor;
  const void* source;
  DeviceScalarType source_type;
  uint32_t logged_type;
  uint32_t site;
  const int64_t* step;  // If null, the step is how often the site has run.
  uint64_t* site_runs;
  int64_t every_n;
  int64_t known_step = -1;  // Unless it is negative, it is the step.

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const {
    int64_t number = step != nullptr ? *step : known_step;
    if (step == nullptr && known_step < 0) number = static_cast<int64_t>(FetchAdd(*site_runs, 1));
    if (number % every_n != 0) return;
    Publish(ring, *cursor, {number, DeviceTime(), ReadWidened(source, source_type), logged_type, site});
  }
};

struct ReadClock {
  uint64_t* time;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const { StoreRelease(*time, DeviceTime()); }
};

}  // namespace mlcomply::internal

#define MLCOMPLY_LOGGER_KERNELS(X) X(mlcomply::internal::RecordValue) X(mlcomply::internal::ReadClock)
