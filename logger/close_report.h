#pragma once

#include <cstddef>
#include <cstdint>

#include "base/status.h"

namespace mlcomply {

struct CloseReport {
  // This is the first failure in the logger's life. Dropping values counts as one.
  Status status{};
  // This many deferred values found their ring full.
  uint64_t dropped = 0;
  size_t ring_slots = 0;

  bool ok() const { return status.ok(); }
};

}  // namespace mlcomply
