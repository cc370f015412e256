// Digests, in lower-case hexadecimal.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace mlcomply {

// Passes some bytes to its argument, in any pieces.
using ByteSource = std::function<void(const std::function<void(std::string_view)>&)>;

std::string Sha1Of(const ByteSource& source);
std::string Sha256Of(const ByteSource& source);

inline std::string Sha1Of(std::string_view bytes) {
  return Sha1Of([&](const auto& add) { add(bytes); });
}
inline std::string Sha256Of(std::string_view bytes) {
  return Sha256Of([&](const auto& add) { add(bytes); });
}

}  // namespace mlcomply
