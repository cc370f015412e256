#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/process/subprocess.h"

namespace mlcomply::compliance {

// The variables that tar and gzip take options from could drop members or change the format.
inline Command TarCommand(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "tar");
  return {std::move(arguments), {"TAR_OPTIONS", "GZIP"}};
}

}  // namespace mlcomply::compliance
