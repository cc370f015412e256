#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "probes/diff/tensor_reader.h"
#include "probes/dump/operator_dump.h"

namespace mlcomply {

struct DumpEntry {
  TensorOrigin origin;
  std::optional<int64_t> step;
  std::function<TensorReader()> open;
};

// A dump's table of contents. No values are in memory.
struct Dump {
  std::string path;
  std::vector<DumpEntry> entries;
  bool ordered = true;                 // It is false if the order is only that of the files' names.
  std::vector<std::string> skipped{};  // These paths in a folder of .npy files are no part of the dump.
};

// Gives the entries without an operator theirs from the topology, and an unordered dump its order. A name
// that several operators write, as one that is changed in place, is the last one's.
void ApplyTopology(Dump& dump, const std::vector<TensorOrigin>& topology);

// Opens a folder with an index, a folder of .npy files, one such file, or a tensor text file. Throws an
// Error.
Dump OpenDump(const std::string& path);

}  // namespace mlcomply
