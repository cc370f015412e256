#pragma once

namespace mlcomply {

// The packages take their version from this line.
inline constexpr const char* kVersion = "0.1.0";

}  // namespace mlcomply
