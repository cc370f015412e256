#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace mlcomply {

struct TextLine {
  std::string_view text;  // The blanks at its ends are stripped.
  int64_t number;
  int64_t offset;  // `text` begins at this byte of the file.
};

// Skips a byte order mark and blank lines; LF, CR and both end a line. An Error of `take`, and a line over
// `longest` bytes, are thrown with the file and the line's number.
void ForEachLine(const std::string& path, size_t longest, const std::function<void(const TextLine&)>& take);

}  // namespace mlcomply
