#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compliance/diff/tensor_reader.h"
#include "logger/dump/operator_dump.h"

namespace mlcomply::compliance {

struct DumpEntry {
  TensorOrigin origin;
  std::optional<int64_t> step;
  std::function<TensorReader()> open;
};

// A dump's table of contents. No values are in memory.
struct Dump {
  std::string path;
  std::vector<DumpEntry> entries;
  bool ordered = true;  // False if the order is only that of the files' names.
};

// A folder with an index, a folder of .npy files, one such file, or a tensor text file. Throws an Error.
Dump OpenDump(const std::string& path);

}  // namespace mlcomply::compliance
