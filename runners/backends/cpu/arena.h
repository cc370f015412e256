#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace mlcomply::runners::cpu {

// Owns a network's memory. All of it is laid out while planning, so a step allocates nothing.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // The memory is zeroed, and aligned and padded to 64 bytes. Throws an Error where the machine's memory is
  // too small.
  float* Allocate(size_t bytes);

 private:
  std::vector<std::pair<void*, size_t>> mappings_;
  size_t total_bytes_ = 0;
};

}  // namespace mlcomply::runners::cpu
