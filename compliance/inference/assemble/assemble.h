// Builds an organisation's folder from raw runs.
#pragma once

#include <string>
#include <vector>

#include "compliance/inference/audit/audit.h"
#include "compliance/submission/assembly.h"

namespace mlcomply::compliance::inference {

struct AssembleOptions {
  Options common{};
  std::string system{};
  std::string system_json{};
  std::string measurements{};
  bool one_system = false;  // The user vouches that the runs are of one machine.
};

struct Assembled {
  Assembly assembly{};
  Names missing{};  // These runs are still to be made, as in "resnet/Offline/TEST01".
  Names notices{};
  Audit audit{};
};

// `destination` is ROOT/DIVISION/ORG. It changes nothing in `folders`, and overwrites only its own untouched
// forms. A run is in the tree whole or not at all, so the call can be repeated at any time. Throws an Error
// if the tree has no run afterwards.
Assembled Assemble(const std::vector<std::string>& folders, const std::string& destination,
                   const AssembleOptions& options);

}  // namespace mlcomply::compliance::inference
