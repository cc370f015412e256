#pragma once

#include <cstddef>
#include <string_view>

namespace mlcomply {

struct CodePoint {
  unsigned code = 0;
  size_t bytes = 0;  // It is 0 if the text does not begin with valid UTF-8.
};

// Decodes the first character of a text that is not empty.
CodePoint DecodeUtf8(std::string_view text);

// Returns the offset of the first byte that is no part of valid UTF-8, or npos.
size_t FindInvalidUtf8(std::string_view text);

}  // namespace mlcomply
