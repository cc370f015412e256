// IDX, the file format of MNIST: two zero bytes, a type, a rank, big-endian sizes, then the values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mlcomply::runners {

inline constexpr int64_t kMaxIdxBytes = int64_t{1} << 30;

struct IdxArray {
  std::vector<int64_t> dims;
  std::vector<uint8_t> values;
};

// Reads a file of unsigned bytes, compressed with gzip or not. Throws an Error that names the file
// and the cause. Memory follows what the file holds, not what its header claims.
IdxArray ReadIdx(const std::string& path);

}  // namespace mlcomply::runners
