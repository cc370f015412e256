#pragma once

#include <cstdint>

namespace mlcomply::internal {

// How a scalar in device memory is stored.
struct DeviceScalarType {
  enum class Family : uint8_t { kSigned, kUnsigned, kReal, kBfloat16 };

  Family family;
  uint8_t bytes;
};

}  // namespace mlcomply::internal
