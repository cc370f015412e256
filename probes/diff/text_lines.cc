#include "probes/diff/text_lines.h"

#include <algorithm>

#include "base/status.h"
#include "base/text/strings.h"
#include "probes/diff/tensor_reader.h"

namespace mlcomply {

void ForEachLine(const std::string& path, size_t longest, const std::function<void(const TextLine&)>& take) {
  std::ifstream file = OpenInput(path);
  std::string piece(size_t{1} << 16, '\0');
  std::string line;
  int64_t number = 1;
  int64_t start = 0;
  char last_end = 0;
  const auto finish_line = [&] {
    const std::string_view text =
        Strip(std::string_view(line).substr(line.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
    if (!text.empty()) take({text, number, start + (text.data() - line.data())});
    start += std::ssize(line) + 1;
    line.clear();
  };
  try {
    while (file.read(piece.data(), std::ssize(piece)).gcount() > 0) {
      const char* const end = piece.data() + file.gcount();
      for (const char* at = piece.data(); at < end; ++at) {
        const char* stop = std::find_if(at, end, [](char c) { return c == '\n' || c == '\r' || c == '\0'; });
        line.append(std::exchange(at, stop), stop);
        if (line.size() > longest) throw Error("the line is over " + std::to_string(longest >> 20) + " MiB");
        if (stop == end) break;
        if (*stop == '\0') throw Error("it is binary or UTF-16; save text as UTF-8, and name .npy files so");
        const bool second_half = std::exchange(last_end, *stop) == '\r' && *stop == '\n' && line.empty();
        finish_line();
        if (!second_half) ++number;
      }
    }
    if (file.bad()) throw Error("it cannot be read; check the disk");
    finish_line();
  } catch (const Error& error) {
    throw Error(path + ":" + std::to_string(number) + ": " + error.what());
  }
}

}  // namespace mlcomply
