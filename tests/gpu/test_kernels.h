#pragma once

#include "logger/cuda/kernels.h"

namespace mlcomply::testing {

// Keeps its stream busy until the host sets `released`, or for ten seconds.
struct Hold {
  struct Flags {
    uint64_t released;
    uint64_t timed_out;
  };

  Flags* flags;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const {
    const uint64_t start = internal::DeviceTime();
    while (internal::LoadAcquire(flags->released) == 0) {
      if (internal::DeviceTime() - start > 10'000'000'000) return internal::StoreRelease(flags->timed_out, 1);
    }
  }
};

struct Increment {
  float* value;

  MLCOMPLY_HOST_DEVICE void operator()(uint32_t /*thread*/) const { *value += 1; }
};

}  // namespace mlcomply::testing

#define MLCOMPLY_TEST_KERNELS(X) X(mlcomply::testing::Hold) X(mlcomply::testing::Increment)
