#pragma once

#include <functional>
#include <string>
#include <vector>

#include "probes/dump/operator_dump.h"

namespace mlcomply::runners {

// Who looks at a network's tensors. They are floats, as image, channel, row, column. An operator's output has
// its name, and a gradient that name and ".grad".
struct TensorObserver {
  // The view is valid during the call. On a GPU that call may be captured.
  std::function<void(const TensorOrigin&, const TensorView&)> record;
  std::function<bool()> due{};           // If it is empty, every step is observed.
  std::vector<std::string> operators{};  // These are shell patterns. Empty means all.
  bool inputs = false;                   // It adds what those operators read, weights included.
  bool forward = true;
  bool backward = true;
};

}  // namespace mlcomply::runners
