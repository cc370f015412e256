#pragma once

#include <cstddef>
#include <map>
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

  // Zeroed, and aligned and padded to 64 bytes. Throws an Error where the machine's memory is too small.
  float* Allocate(size_t bytes);

  // Memory for a stretch of the plan: what is released serves the parts that are planned later.
  float* Borrow(size_t bytes);
  void Release(float* borrowed);

 private:
  std::vector<std::pair<void*, size_t>> mappings_;
  size_t total_bytes_ = 0;
  std::map<float*, size_t> borrowed_sizes_;
  std::multimap<size_t, float*> released_;
};

}  // namespace mlcomply::runners::cpu
